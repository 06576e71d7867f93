#[doc(hidden)]
#[macro_export]
macro_rules! distributions_ops {
    ($then:ident) => {
        $crate::section! { $then, distributions, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
