//! The routines of a real variable.

use stegun_math::families::polynomial;
use stegun_math::numbers::*;

use crate::argument::evaluated;
use crate::orthogonal::{affine, is_fractional};
use crate::{gauss, kummer, legendre, limit, orthogonal, tricomi};

/// `continued!(formula(n, x), general)`: the quick formula of a whole degree, or else `general`.
macro_rules! continued {
    ($formula:ident($n:ident, $x:ident), $general:expr) => {
        if const { F::DERIVATIVES > 0 } {
            $general
        } else {
            let whole = F::of(polynomial::$formula($n.lead().widen(), $x.lead()));
            region!(whole, is_fractional($n.lead()), [$n, $x] => $general)
        }
    };
}

routines! {
    hyp0f1(v, x) -> F {
        derivatives: 1,
        region: limit::region(v.lead(), x.size()),
        value: limit::hyp0f1(v, x),
    }
    hyp1f1(a, b, x) -> F {
        derivatives: 1,
        region: kummer::region(a, b, x.lead(), x.size()),
        value: evaluated(kummer::hyp1f1(a, b, x)),
    }
    hyp2f1(a, b, c, x) -> F {
        derivatives: 1,
        region: gauss::region(a, b, x),
        value: evaluated(gauss::hyp2f1(a, b, c, x)),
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
    eval_chebyt(n, x) -> F {
        value: continued!(eval_chebyt(n, x), orthogonal::chebyshev_t(n, x)),
    }
    eval_chebyu(n, x) -> F {
        value: continued!(eval_chebyu(n, x), orthogonal::chebyshev_u(n, x)),
    }
    eval_sh_chebyt(n, x) -> F {
        value: continued!(eval_sh_chebyt(n, x), orthogonal::chebyshev_t(n, affine(x, 2.0, -1.0))),
    }
    eval_sh_chebyu(n, x) -> F {
        derivatives: 1,
        value: continued!(eval_sh_chebyu(n, x), orthogonal::chebyshev_u(n, affine(x, 2.0, -1.0))),
    }
    eval_laguerre(n, x) -> F {
        value: continued!(eval_laguerre(n, x), orthogonal::laguerre(n, F::from(0.0), x)),
    }
    eval_legendre(n, x) -> F {
        value: continued!(eval_legendre(n, x), orthogonal::legendre(n, x)),
    }
    eval_sh_legendre(n, x) -> F {
        derivatives: 1,
        region: orthogonal::region(n.lead()),
        value: orthogonal::legendre(n, affine(x, 2.0, -1.0)),
    }
    eval_chebyc(n, x) -> F {
        derivatives: 1,
        value: {
            let half = x.scaled(0.5);
            continued!(eval_chebyt(n, half), orthogonal::chebyshev_t(n, half)).scaled(2.0)
        },
    }
    eval_chebys(n, x) -> F {
        derivatives: 1,
        value: {
            let half = x.scaled(0.5);
            continued!(eval_chebyu(n, half), orthogonal::chebyshev_u(n, half))
        },
    }
    lpmv(m, v, x) -> F {
        derivatives: 1,
        region: orthogonal::region((v.lead() - m.size()).abs()),
        value: legendre::ferrers(m, v, x),
    }
}
