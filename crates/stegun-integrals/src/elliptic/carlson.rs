use stegun_math::numbers::*;

#[inline(always)]
pub fn rf<F: Real>(x: F, y: F, z: F) -> F {
    outlined!([x, y, z] => {
        let (x, y, z) = repeat!(40, [x = x, y = y, z = z], while ((x.lead()-y.lead()).abs() + (x.lead()-z.lead()).abs()).gt(x.lead() * 0.002), |_| {
            let (a, b, c) = (x.sqrt(), y.sqrt(), z.sqrt());
            let l = a * (b + c) + b * c;
            ((x + l).scaled(0.25), (y + l).scaled(0.25), (z + l).scaled(0.25))
        });
        let m = (x + y + z) / 3.0;
        let (dx, dy) = (((m - x) / m).rough(), ((m - y) / m).rough());
        let dz = -(dx + dy);
        let (e2, e3) = (dx * dy - dz * dz, dx * dy * dz);
        (F::refined(e2 * (e2 / 24.0 - e3 * (3.0 / 44.0) - 0.1) + e3 / 14.0) + 1.0) / m.sqrt()
    })
}
