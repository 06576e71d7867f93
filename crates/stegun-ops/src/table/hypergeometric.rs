#[doc(hidden)]
#[macro_export]
macro_rules! hypergeometric_ops {
    ($then:ident) => {
        $crate::section! { $then, hypergeometric, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
