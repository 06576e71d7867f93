//! Distribution functions that are incomplete gamma or beta functions, or mixtures of those, and their inverses.

mod continuous;
mod counts;
mod mixture;
mod noncentral;
mod noncentral_t;
mod search;

use continuous::*;
use counts::*;
use noncentral::*;
use noncentral_t::*;
use stegun_math::families::gamma::{gammainc, gammaincc};
use stegun_math::numbers::*;

use crate::incomplete::everyday::beta_key;
use crate::incomplete::tail::{LOWER, UPPER};
use crate::incomplete::{beta_quantile, beta_tail, gamma_quantile};

routines! {
    stdtr(df, t) -> F {
        derivatives: 2,
        region: (t.size() * 4.0).min(63.0),
        value: student(df, t),
    }
    stdtrit(df, p) -> F {
        derivatives: 2,
        region: student_quantile_key(df.lead(), p.lead()),
        value: student_quantile(df, p),
    }
    chdtri(v, p) -> F {
        derivatives: 2,
        value: gamma_quantile(v.scaled(0.5), UPPER, p, 0.5.into()),
    }
    fdtr(dfn, dfd, x) -> F {
        derivatives: 2,
        region: variance_ratio_key(dfn.lead(), dfd.lead(), x.lead()),
        value: variance_ratio(dfn, dfd, x).probability(LOWER),
    }
    fdtrc(dfn, dfd, x) -> F {
        derivatives: 2,
        region: variance_ratio_key(dfn.lead(), dfd.lead(), x.lead()),
        value: variance_ratio(dfn, dfd, x).probability(UPPER),
    }
    fdtri(dfn, dfd, p) -> F {
        derivatives: 2,
        value: variance_ratio_quantile(dfn, dfd, p),
    }
    gdtr(a, b, x) -> F {
        derivatives: 2,
        value: gamma_with_rate(a, b, x).probability(LOWER),
    }
    gdtrc(a, b, x) -> F {
        derivatives: 2,
        value: gamma_with_rate(a, b, x).probability(UPPER),
    }
    gdtrix(a, b, p) -> F {
        derivatives: 2,
        value: is_positive(a).keep(gamma_quantile(b, LOWER, p, a)),
    }
    pdtr(k, m) -> F {
        value: F::of(gammaincc(poisson_shape(k.lead()), m.lead())),
    }
    pdtrc(k, m) -> F {
        value: F::of(gammainc(poisson_shape(k.lead()), m.lead())),
    }
    pdtri(k, y) -> F {
        derivatives: 2,
        value: gamma_quantile(truncated(k) + 1.0, UPPER, y, 1.0.into()),
    }
    bdtr(k, n, p) -> F {
        derivatives: 2,
        region: beta_key(k.lead() + 1.0, n.lead() - k.lead(), p.lead()),
        value: k.lead().ge(0.0).keep(binomial(k, n, p).probability(UPPER)),
    }
    bdtrc(k, n, p) -> F {
        derivatives: 2,
        region: beta_key(k.lead() + 1.0, n.lead() - k.lead(), p.lead()),
        value: binomial(k, n, p).probability(LOWER),
    }
    bdtri(k, n, y) -> F {
        derivatives: 2,
        value: binomial_chance(k, n, y),
    }
    nbdtr(k, n, p) -> F {
        derivatives: 2,
        region: beta_key(n.lead(), k.lead() + 1.0, p.lead()),
        value: beta_tail(successes(n), truncated(k) + 1.0, p).probability(LOWER),
    }
    nbdtrc(k, n, p) -> F {
        derivatives: 2,
        region: beta_key(n.lead(), k.lead() + 1.0, p.lead()),
        value: beta_tail(successes(n), truncated(k) + 1.0, p).probability(UPPER),
    }
    nbdtri(k, n, y) -> F {
        derivatives: 2,
        value: beta_quantile(successes(n), truncated(k) + 1.0, LOWER, y),
    }
    pdtrik(p, m) -> F {
        derivatives: 2,
        value: poisson_count(p, m),
    }
    bdtrik(y, n, p) -> F {
        derivatives: 2,
        value: binomial_count(y, n, p),
    }
    nbdtrik(y, n, p) -> F {
        derivatives: 2,
        value: failure_count(y, n, p),
    }
    chndtr(x, df, nc) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, x.lead().lt(df.lead() + nc.lead())),
        value: noncentral_chi_squared(x, df, nc, LOWER),
    }
    chndtrc(x, df, nc) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, x.lead().lt(df.lead() + nc.lead())),
        value: noncentral_chi_squared(x, df, nc, UPPER),
    }
    chndtrix(p, df, nc) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, p.lead().lt(0.5)),
        value: noncentral_quantile(df, INF.into(), nc, p, 1.0.into()),
    }
    ncfdtr(dfn, dfd, nc, f) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, (f.lead() * dfn.lead()).lt(dfn.lead() + nc.lead())),
        value: noncentral_f(dfn, dfd, nc, f, LOWER),
    }
    ncfdtrc(dfn, dfd, nc, f) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, (f.lead() * dfn.lead()).lt(dfn.lead() + nc.lead())),
        value: noncentral_f(dfn, dfd, nc, f, UPPER),
    }
    ncfdtri(dfn, dfd, nc, p) -> F {
        derivatives: 2,
        region: length_key(nc.lead() * 0.5, p.lead().lt(0.5)),
        value: noncentral_quantile(dfn, dfd, nc, p, dfn),
    }
    nctdtr(df, nc, t) -> F {
        derivatives: 2,
        region: noncentral_t_key(df.lead(), nc.lead(), t.lead()),
        value: noncentral_t(df, nc, t).probability(LOWER),
    }
    nctdtrit(df, nc, p) -> F {
        derivatives: 2,
        region: noncentral_t_key(df.lead(), nc.lead(), (p.lead() - 0.5).fma(3.0, nc.lead())),
        value: noncentral_t_quantile(df, nc, p),
    }
}

/// Where a number is above 0 and finite.
#[inline(always)]
fn is_positive<F: Real>(x: F) -> Mask<F::Lanes> {
    x.lead().gt(0.0) & x.lead().lt(INF)
}
