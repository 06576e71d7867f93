//! The operators of a number.

/// Implements negation and the four operations, with a number, lanes or an `f64` on the right.
macro_rules! field_operators {
    ($generics:tt $type:ty, $lanes:ty;
        neg: |$x:ident| $neg:expr;
        numbers: |$a:ident, $b:ident| $add:expr, $mul:expr, $div:expr;
        lanes: |$c:ident, $d:ident| $add_lanes:expr, $mul_lanes:expr, $div_lanes:expr;
    ) => {
        field_operators!(@neg $generics $type, |$x| $neg);
        field_operators!(@four $generics $type, $type, |$a, $b| $add, $a + -$b, $mul, $div);
        field_operators!(@four $generics $type, $lanes, |$c, $d| $add_lanes, $c + -$d, $mul_lanes, $div_lanes);
        field_operators!(@four $generics $type, f64, |a, b|
            a + <$lanes>::from(b), a + <$lanes>::from(-b), a * <$lanes>::from(b), a / <$lanes>::from(b));
    };
    (@four $generics:tt $type:ty, $other:ty, |$a:ident, $b:ident| $add:expr, $sub:expr, $mul:expr, $div:expr) => {
        field_operators!(@one $generics $type, $other, Add add |$a, $b| $add);
        field_operators!(@one $generics $type, $other, Sub sub |$a, $b| $sub);
        field_operators!(@one $generics $type, $other, Mul mul |$a, $b| $mul);
        field_operators!(@one $generics $type, $other, Div div |$a, $b| $div);
    };
    (@one [$($generics:tt)*] $type:ty, $other:ty, $trait:ident $method:ident |$a:ident, $b:ident| $result:expr) => {
        impl<$($generics)*> core::ops::$trait<$other> for $type {
            type Output = Self;
            #[inline]
            #[allow(clippy::suspicious_arithmetic_impl)]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                together!(<Self as Bundle>::Lanes, $result)
            }
        }
    };
    (@neg [$($generics:tt)*] $type:ty, |$x:ident| $result:expr) => {
        impl<$($generics)*> core::ops::Neg for $type {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                let $x = self;
                together!(<Self as Bundle>::Lanes, $result)
            }
        }

        impl<$($generics)*> From<f64> for $type {
            #[inline(always)]
            fn from(value: f64) -> Self {
                <Self as Field>::of(value.into())
            }
        }
    };
}

/// The methods of `Field` that are the same for every real number.
macro_rules! real_methods {
    () => {
        type Real = Self;

        #[inline(always)]
        fn real(x: Self) -> Self {
            x
        }

        #[inline(always)]
        fn times(self, factor: Self) -> Self {
            self * factor
        }

        #[inline(always)]
        fn plus(self, term: Self) -> Self {
            self + term
        }

        #[inline(always)]
        fn size(self) -> Self::Lanes {
            self.lead().abs()
        }
    };
}
