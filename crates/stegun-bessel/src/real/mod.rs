//! Bessel functions of a real argument.

pub(crate) mod edges;
mod integer;
pub(crate) mod keys;
pub(crate) mod modified;
pub(crate) mod ordinary;
pub(crate) mod spherical;

use stegun_math::numbers::*;

routines! {
    jv(v, x) -> F {
        derivatives: 1,
        region: keys::j(v.lead(), x.lead()),
        value: ordinary::j(v, x),
    }
    yv(v, x) -> F {
        derivatives: 1,
        region: keys::y(v.lead(), x.lead()),
        value: ordinary::y(v, x),
    }
    iv(v, x) -> F {
        derivatives: 2,
        region: keys::i(v.lead(), x.lead()),
        value: modified::i(v, x, 0.0.into()),
    }
    ive(v, x) -> F {
        derivatives: 2,
        region: keys::i(v.lead(), x.lead()),
        value: modified::i(v, x, 1.0.into()),
    }
    kv(v, x) -> F {
        derivatives: 2,
        region: keys::k(v.lead(), x.lead()),
        value: modified::k(v, x, 0.0.into()),
    }
    kve(v, x) -> F {
        derivatives: 2,
        region: keys::k(v.lead(), x.lead()),
        value: modified::k(v, x, 1.0.into()),
    }
    log_iv(v, x) -> F {
        derivatives: 2,
        region: keys::i(v.lead(), x.lead()),
        value: modified::log_i(v, x),
    }
    log_kv(v, x) -> F {
        derivatives: 2,
        region: keys::k(v.lead(), x.lead()),
        value: modified::log_k(v, x),
    }
    iv_ratio(v, x) -> F {
        derivatives: 2,
        region: keys::ratio(v.lead(), x.lead()),
        value: modified::ratio(v, x),
    }
    yn(n, x) -> F {
        derivatives: 1,
        region: keys::by_steps(n.lead()),
        value: integer::y(n, x),
    }
    kn(n, x) -> F {
        derivatives: 1,
        region: keys::by_steps(n.lead()),
        value: integer::k(n, x),
    }
    spherical_jn(n, x) -> F {
        derivatives: 1,
        region: keys::j(n.lead() + 0.5, x.size()),
        value: spherical::j(n, x),
    }
    spherical_yn(n, x) -> F {
        derivatives: 1,
        region: keys::y(n.lead() + 0.5, x.size()),
        value: spherical::y(n, x),
    }
    spherical_in(n, x) -> F {
        derivatives: 1,
        region: keys::i(n.lead() + 0.5, x.size()),
        value: spherical::i(n, x),
    }
    spherical_kn(n, x) -> F {
        derivatives: 1,
        region: keys::k(n.lead() + 0.5, x.size()),
        value: spherical::k(n, x),
    }
}
