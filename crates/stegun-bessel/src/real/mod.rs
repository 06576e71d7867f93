//! Bessel functions of a real argument.

mod closed;
pub(crate) mod edges;
mod integer;
pub(crate) mod keys;
pub(crate) mod modified;
pub(crate) mod ordinary;
pub(crate) mod spherical;

use stegun_math::numbers::*;

use crate::methods::{MODIFIED, ORDINARY};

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
        value: modified::quick_k::<F, false>(v, x),
    }
    kve(v, x) -> F {
        derivatives: 2,
        region: keys::k(v.lead(), x.lead()),
        value: modified::quick_k::<F, true>(v, x),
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
        region: keys::whole(n.size(), x.lead()),
        value: integer::y(n, x),
    }
    kn(n, x) -> F {
        derivatives: 1,
        region: keys::whole(n.size(), x.lead()),
        value: integer::k(n, x),
    }
    spherical_jn(n, x) -> F {
        derivatives: 1,
        region: keys::spherical_first_kind(n.lead(), x.size(), ORDINARY),
        value: spherical::j(n, x),
    }
    spherical_yn(n, x) -> F {
        derivatives: 1,
        region: keys::whole(n.lead(), x.size()),
        value: spherical::y(n, x),
    }
    spherical_in(n, x) -> F {
        derivatives: 1,
        region: keys::spherical_first_kind(n.lead(), x.size(), MODIFIED),
        value: spherical::i(n, x),
    }
    spherical_kn(n, x) -> F {
        derivatives: 1,
        region: keys::whole(n.lead(), x.lead()),
        value: spherical::k(n, x),
    }
}
