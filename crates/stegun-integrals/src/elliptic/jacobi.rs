//! Jacobi's functions, by the descending Landen transformation (DLMF 22.7.1 to 22.7.4).

use core::f64::consts::TAU;

use stegun_math::numbers::*;

/// Enough to take the last float below 1 to a modulus under 1e-13, whose square is lost.
const LEVELS: usize = 8;
const FEW_LEVELS: usize = 5;
/// Past this u, two words no longer fix the phase.
const FARTHEST: f64 = 1e18;

/// The moduli of the descent, and π / 2K.
#[derive(Clone, Copy)]
pub struct Moduli<F> {
    moduli: [F; LEVELS],
    frequency: F,
}

bundle!([F: Real] Moduli<F>, F::Lanes { moduli, frequency });

/// Elsewhere `FEW_LEVELS` do. A derivative in m cancels near u = 0, so it needs more.
#[inline(always)]
fn needs_all_levels<F: Real>(m: F) -> Mask<F::Lanes> {
    m.lead().gt(if F::DERIVATIVES == 0 { 0.99 } else { 0.5 })
}

#[inline(always)]
fn descend<F: Real>(a: F, b: F) -> (F, F, F) {
    outlined!([a, b] => ((a + b).scaled(0.5), (a * b).sqrt(), (a - b) / (a + b)))
}

impl<F: Real> Moduli<F> {
    #[inline(always)]
    pub fn new(m: F) -> Self {
        let (mut a, mut b, mut moduli) = (F::from(1.0), (-m + 1.0).sqrt(), [F::from(0.0); LEVELS]);
        for modulus in &mut moduli[..FEW_LEVELS] {
            (a, b, *modulus) = descend(a, b);
        }
        patch!(Moduli { moduli, frequency: (a + b).scaled(0.5) }, needs_all_levels(m), {
            let (mut a, mut b, mut moduli) = (a, b, moduli);
            for modulus in &mut moduli[FEW_LEVELS..] {
                (a, b, *modulus) = descend(a, b);
            }
            Moduli { moduli, frequency: (a + b).scaled(0.5) }
        })
    }
}

#[inline(always)]
fn ascend<F: Real>(functions: [F; 3], k: F) -> [F; 3] {
    outlined!([functions, k] => {
        let [sn, cn, dn] = functions;
        let share = k * sn.square();
        let inverse = (share + 1.0).recip();
        [(k + 1.0) * sn * inverse, cn * dn * inverse, (-share + 1.0) * inverse]
    })
}

/// sn, cn, dn and the amplitude, for m from 0 to 1.
#[inline(always)]
pub fn functions<F: Real>(u: F, m: F, Moduli { moduli, frequency }: Moduli<F>) -> [F; 4] {
    let angle = u * frequency;
    let [sin, cos] = patch!(angle.quick_sin_cos(), needs_all_levels(m), angle.sin_cos());
    let mut functions = patch!([sin, cos, 1.0.into()], needs_all_levels(m), {
        let mut functions = [sin, cos, 1.0.into()];
        for level in (FEW_LEVELS..LEVELS).rev() {
            functions = ascend(functions, moduli[level]);
        }
        functions
    });
    for level in (0..FEW_LEVELS).rev() {
        functions = ascend(functions, moduli[level]);
    }
    let [sn, cn, dn] = functions;
    let within_turn = F::refined(sn.rough().atan2(cn.rough()));
    let turns = ((angle.lead() - within_turn.lead()) / TAU).rint();
    let all = [sn, cn, dn, within_turn + F::constant(&PI) * (turns * 2.0)];
    let all = (u.size().le(FARTHEST) | m.lead().eq(0.0)).keep(all);
    let all = region!(all, m.lead().eq(1.0), [u, m] => hyperbolic(u, -m + 1.0));
    let all = u.lead().eq(0.0).choose([u, 1.0.into(), 1.0.into(), u], all);
    m.lead().ge(0.0).keep(m.lead().le(1.0).keep(all))
}

/// At m = 1, to first order in p = 1 - m (DLMF 22.10.7 to 22.10.9, 22.16.8).
#[inline(always)]
fn hyperbolic<F: Real>(u: F, p: F) -> [F; 4] {
    let (size, sign) = (u.size().gt(800.0).choose(F::from(800.0), u.abs()), u.lead());
    let (decay, rise) = ((-size).exp(), -size.scaled(-2.0).exp_m1());
    let (tanh, sech) = (rise / (-rise + 2.0), decay.scaled(2.0) / (-rise + 2.0));
    let (sinh, p) = (tanh / sech.size().lt(1e-300).choose(F::from(1e-300), sech), p.scaled(0.25));
    [
        (tanh + p * (tanh - size * sech.square())).times_sign(sign),
        sech - p * (sinh - size * sech) * tanh,
        sech + p * (sinh + size * sech) * tanh,
        (tanh.atan2(sech) + p * (sinh - size * sech)).times_sign(sign),
    ]
}
