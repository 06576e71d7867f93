#[doc(hidden)]
#[macro_export]
macro_rules! beta_ops {
    ($then:ident) => {
        $crate::section! { $then, beta_family, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
