#[doc(hidden)]
#[macro_export]
macro_rules! any_order_ops {
    ($then:ident) => {
        $crate::section! { $then, any_order, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
