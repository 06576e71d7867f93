#[doc(hidden)]
#[macro_export]
macro_rules! integrals_ops {
    ($then:ident) => {
        $crate::section! { $then, integrals, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
