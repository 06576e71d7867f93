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
    let (mut keys, mut starts) = ([0u8; PLANE], [0u16; KEYS]);
    for (key, &lane) in keys.iter_mut().zip(&results.0[0][..count]) {
        *key = (lane as u8).min(KEYS as u8 - 1);
        starts[usize::from(*key)] += 1;
    }
    if usize::from(starts[usize::from(keys[0])]) == count {
        return kernel(arguments, results, job);
    }
    starts.iter_mut().fold(0, |total, start| total + core::mem::replace(start, total));
    let places = &mut keys[..count];
    for place in places.iter_mut() {
        let next = &mut starts[usize::from(*place) % KEYS];
        (*place, *next) = (*next as u8, *next + 1);
    }
    for (from, to) in arguments.0.iter().zip(&mut results.0).take(planes[0]) {
        places.iter().zip(from).for_each(|(&place, &value)| to[usize::from(place) % PLANE] = value);
    }
    kernel(results, arguments, job);
    for (from, to) in arguments.0.iter().zip(&mut results.0).take(planes[1]) {
        places.iter().zip(to).for_each(|(&place, value)| *value = from[usize::from(place) % PLANE]);
    }
}
