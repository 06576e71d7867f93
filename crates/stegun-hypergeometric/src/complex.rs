//! The routines with a complex result.

use stegun_math::numbers::*;

use crate::argument::evaluated;
use crate::orthogonal::affine;
use crate::{gauss, kummer, legendre, limit, orthogonal};

routines! {
    complex_hyp0f1(v, z: Complex) -> Complex<F> {
        region: limit::region(v.lead(), z.size()),
        value: limit::hyp0f1(v, z),
    }
    complex_hyp1f1(a, b, z: Complex) -> Complex<F> {
        region: kummer::region(a, b, z.re.lead(), z.size()),
        value: evaluated::<F, _>(kummer::hyp1f1(a, b, z)),
    }
    complex_hyp2f1(a, b, c, z: Complex) -> Complex<F> {
        region: gauss::region(a, b, z),
        value: evaluated::<F, _>(gauss::hyp2f1(a, b, c, z)),
    }
    complex_eval_genlaguerre(n, alpha, z: Complex) -> Complex<F> {
        value: orthogonal::laguerre(n, alpha, z),
    }
    complex_eval_laguerre(n, z: Complex) -> Complex<F> {
        value: orthogonal::laguerre(n, F::from(0.0), z),
    }
    complex_eval_gegenbauer(n, alpha, z: Complex) -> Complex<F> {
        value: orthogonal::gegenbauer(n, alpha, z),
    }
    complex_eval_jacobi(n, alpha, beta, z: Complex) -> Complex<F> {
        value: orthogonal::jacobi(n, alpha, beta, z),
    }
    complex_eval_sh_jacobi(n, p, q, z: Complex) -> Complex<F> {
        value: orthogonal::shifted_jacobi(n, p, q, z),
    }
    complex_eval_legendre(n, z: Complex) -> Complex<F> {
        value: orthogonal::legendre(n, z),
    }
    complex_eval_sh_legendre(n, z: Complex) -> Complex<F> {
        value: orthogonal::legendre(n, affine::<F, _>(z, 2.0, -1.0)),
    }
    complex_eval_chebyt(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_t(n, z),
    }
    complex_eval_chebyu(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_u(n, z),
    }
    complex_eval_sh_chebyt(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_t(n, affine::<F, _>(z, 2.0, -1.0)),
    }
    complex_eval_sh_chebyu(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_u(n, affine::<F, _>(z, 2.0, -1.0)),
    }
    complex_eval_chebyc(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_t(n, z.scaled(0.5)).scaled(2.0),
    }
    complex_eval_chebys(n, z: Complex) -> Complex<F> {
        value: orthogonal::chebyshev_u(n, z.scaled(0.5)),
    }
    complex_sph_harm_y(n, m, theta, phi) -> Complex<F> {
        region: orthogonal::region(n.lead() - m.size()),
        value: legendre::spherical_harmonic(n, m, theta, phi),
    }
}
