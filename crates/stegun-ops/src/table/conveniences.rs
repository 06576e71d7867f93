#[doc(hidden)]
#[macro_export]
macro_rules! conveniences_ops {
    ($then:ident) => {
        $crate::section! { $then, conveniences, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
