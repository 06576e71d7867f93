//! A vector pays for every path that any of its lanes takes, so elements that take the same one go together.

use super::{Job, PLANE, Planar, Planes};

/// Keys are taken to be below this.
const KEYS: usize = 64;
/// The most lanes that any target has.
const BLOCK: usize = 16;

/// Runs a kernel on the elements in the order of their keys, and leaves its results in their own order.
///
/// `planes` counts those of the arguments, which are overwritten, and of the results.
pub fn run_sorted(
    kernel: Planar,
    region: Planar,
    planes: [usize; 2],
    arguments: &mut Planes,
    results: &mut Planes,
    job: &Job,
) {
    let count = job.count.min(PLANE);
    if count <= BLOCK {
        return kernel(arguments, results, job);
    }
    region(arguments, results, job);
    let mut places = [0u8; PLANE];
    let places = &mut places[..count];
    for (key, &lane) in places.iter_mut().zip(&results.0[0]) {
        // Unlike a cast, this is vectorised. Any key will do for NaN.
        *key = (lane.clamp(0.0, KEYS as f64 - 1.0) + 1.0 / f64::EPSILON).to_bits() as u8 % KEYS as u8;
    }
    if places.iter().fold(0, |changes, key| changes | (key ^ places[0])) == 0 {
        return kernel(arguments, results, job);
    }
    // Each element's rank among those of its key, and then its place.
    let (mut ranks, mut starts) = ([0u8; PLANE], [0u8; KEYS]);
    for (rank, &key) in ranks.iter_mut().zip(&*places) {
        let seen = &mut starts[usize::from(key) % KEYS];
        (*rank, *seen) = (*seen, *seen + 1);
    }
    starts.iter_mut().fold(0u8, |total, start| total.wrapping_add(core::mem::replace(start, total)));
    places.iter_mut().zip(ranks).for_each(|(place, rank)| *place = starts[usize::from(*place) % KEYS] + rank);
    for (from, to) in arguments.0.iter().zip(&mut results.0).take(planes[0]) {
        places.iter().zip(from).for_each(|(&place, &value)| to[usize::from(place) % PLANE] = value);
    }
    kernel(results, arguments, job);
    for (from, to) in arguments.0.iter().zip(&mut results.0).take(planes[1]) {
        places.iter().zip(to).for_each(|(&place, value)| *value = from[usize::from(place) % PLANE]);
    }
}
