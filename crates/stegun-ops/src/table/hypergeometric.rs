#[doc(hidden)]
#[macro_export]
macro_rules! hypergeometric_ops {
    ($then:ident) => {
        $crate::section! { $then, hypergeometric, Special { scipy: &[NAME], bounds: [2.0, 256.0], declines: true }:
            /// The confluent limit function: the sum of x^k / ((v)_k k!). It is NaN where v is 0 or a negative
            /// integer.
            /// It is NaN for x below about -1e35, where the phase of its oscillation is lost.
            /// Each hypergeometric function estimates its own error, and gives NaN where no method meets the bound.
            hyp0f1(v, x) {
                dual: stegun_hypergeometric::real::hyp0f1,
                slopes: [none(), hyp0f1(v + 1.0, x) / v],
                complex: stegun_hypergeometric::complex::complex_hyp0f1,
                special: &[
                    (&[2.5, 0.0], 1.0),
                    (&[-2.0, 1.0], NAN),
                    (&[2.5, INF], INF),
                    (&[2.5, -INF], 0.0),
                    (&[INF, 3.0], 1.0),
                ],
            }
            /// Kummer's function M: the sum of (a)_k x^k / ((b)_k k!).
            /// Where b is 0 or a negative integer it is infinite, unless a negative integer a ends the sum first.
            hyp1f1(a, b, x) {
                dual: stegun_hypergeometric::real::hyp1f1,
                slopes: [none(), none(), a / b * hyp1f1(a + 1.0, b + 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_hyp1f1,
                special: &[
                    (&[1.5, 2.5, 0.0], 1.0),
                    (&[0.0, 2.5, INF], 1.0),
                    (&[-1.0, -2.0, 3.0], 2.5),
                    (&[1.5, -2.0, 3.0], INF),
                    (&[1.5, 2.5, INF], INF),
                    (&[1.5, 2.5, -INF], 0.0),
                    (&[-3.0, 2.5, INF], -INF),
                ],
            }
            /// Gauss's function: the sum of (a)_k (b)_k x^k / ((c)_k k!), continued to the plane that is cut from 1
            /// to infinity. On the cut, the sign of a zero imaginary part picks the side.
            /// A real x > 1 gives NaN unless the function is a polynomial there. SciPy gives infinity.
            /// Where c is 0 or a negative integer it is infinite, unless a negative integer a or b ends the sum
            /// first.
            hyp2f1(a, b, c, x) {
                dual: stegun_hypergeometric::real::hyp2f1,
                slopes: [none(), none(), none(), a * b / c * hyp2f1(a + 1.0, b + 1.0, c + 1.0, x)],
                complex: stegun_hypergeometric::complex::complex_hyp2f1,
                special: &[
                    (&[1.5, 2.5, 3.5, 0.0], 1.0),
                    (&[1.0, 1.0, 3.0, 1.0], 2.0),
                    (&[1.0, 1.0, 2.0, 1.0], INF),
                    (&[1.0, 1.0, 2.0, -INF], 0.0),
                    (&[-1.0, 2.0, 4.0, 6.0], -2.0),
                    (&[1.5, 2.5, -2.0, 0.5], INF),
                ],
            }
            /// Tricomi's function U: the solution of Kummer's equation that goes as x^-a for a large x.
            /// It is NaN for x < 0.
            hyperu(a, b, x) {
                dual: stegun_hypergeometric::real::hyperu,
                slopes: [none(), none(), -a * hyperu(a + 1.0, b + 1.0, x)],
                special: &[
                    (&[0.0, 2.5, 3.0], 1.0),
                    (&[-1.0, 2.5, 3.0], 0.5),
                    (&[1.0, -1.0, 0.0], 0.5),
                    (&[1.5, 1.0, 0.0], INF),
                    (&[1.5, 2.5, INF], 0.0),
                    (&[1.5, 2.5, -1.0], NAN),
                ],
            }
        }
    };
}
