//! The routines of a real variable.

use stegun_math::numbers::*;

use crate::orthogonal::affine;
use crate::{gauss, kummer, legendre, limit, orthogonal, tricomi};

routines! {
    hyp0f1(v, x) -> F {
        derivatives: 1,
        region: limit::region(v.lead(), x.size()),
        value: limit::hyp0f1(v, x),
    }
    hyp1f1(a, b, x) -> F {
        derivatives: 1,
        region: kummer::region(a, b, x.lead(), x.size()),
        value: kummer::hyp1f1(a, b, x).value(),
    }
    hyp2f1(a, b, c, x) -> F {
        derivatives: 1,
        region: gauss::region(a, b, x),
        value: gauss::hyp2f1(a, b, c, x).value(),
    }
    hyperu(a, b, x) -> F {
        derivatives: 1,
        region: tricomi::region(b, x.lead()),
        value: tricomi::hyperu(a, b, x),
    }
    eval_genlaguerre(n, alpha, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::laguerre(n, alpha, x),
    }
    eval_gegenbauer(n, alpha, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::gegenbauer(n, alpha, x),
    }
    eval_jacobi(n, alpha, beta, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::jacobi(n, alpha, beta, x),
    }
    eval_sh_jacobi(n, p, q, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::shifted_jacobi(n, p, q, x),
    }
    eval_sh_legendre(n, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::legendre(n, affine(x, 2.0, -1.0)),
    }
    eval_chebyc(n, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::chebyshev_t(n, x.scaled(0.5)).scaled(2.0),
    }
    eval_chebys(n, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::chebyshev_u(n, x.scaled(0.5)),
    }
    lpmv(m, v, x) -> F {
        derivatives: 1,
        region: orthogonal::region((v.lead() - m.size()).abs()),
        value: legendre::ferrers(m, v, x),
    }
}
