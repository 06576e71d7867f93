#[doc(hidden)]
#[macro_export]
macro_rules! orthogonal_ops {
    ($then:ident) => {
        $crate::section! { $then, orthogonal, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
        }
    };
}
