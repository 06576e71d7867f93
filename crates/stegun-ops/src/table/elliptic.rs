#[doc(hidden)]
#[macro_export]
macro_rules! elliptic_ops {
    ($then:ident) => {
        $crate::section! { $then, elliptic, Special { scipy: &[NAME], bounds: [2.0, 64.0] }:
            /// Carlson's integral of the first kind.
            elliprf(x, y, z) {
                dual: stegun_integrals::elliptic::elliprf,
                slopes: [none(), none(), none()],
            }
        }
    };
}
