//! The cache of plans. Its counts belong to the process, so one test looks at them all in turn.

mod common;

use common::{Random, values};
use stegun::graph::functions::exp;
use stegun::graph::{Expr, input};
use stegun_graph::c_strides;
use stegun_graph::plan::{MAX_CACHED_BYTES, MAX_CACHED_PLANS, OutputOrder, Target, cache_counts, prepare};

fn is_hit(output: &Expr, unit: usize, order: OutputOrder, target: Target) -> bool {
    let before = cache_counts().hits;
    prepare(std::slice::from_ref(output), |input| c_strides(input.shape(), unit), &[order], target).unwrap();
    cache_counts().hits > before
}

fn is_cached(output: &Expr) -> bool {
    is_hit(output, 8, OutputOrder::RowMajor, Target::Cpu)
}

fn of_length(len: usize) -> Expr {
    exp(input::<f64>("x", &[len]).unwrap())
}

fn a_plan_serves_other_data_and_nothing_else() {
    let random = &mut Random(1);
    let formula = |x: &Expr, a: f64, b: f64| x * a + x * b;
    for (a, b, hits) in [(2.0, 3.0, 0), (4.0, 5.0, 1), (6.0, 6.0, 1), (7.0, 7.0, 2), (7.0, 8.0, 3)] {
        let data = random.numbers(6);
        let results = values(&formula(&Expr::constant(&data, &[2, 3]).unwrap(), a, b));
        assert_eq!(results, data.iter().map(|x| x * a + x * b).collect::<Vec<_>>());
        assert_eq!(cache_counts().hits, hits);
    }
    let output = formula(&random.array(&[2, 3]), 2.0, 3.0);
    assert!(!is_hit(&output, 16, OutputOrder::RowMajor, Target::Cpu));
    assert!(!is_hit(&output, 8, OutputOrder::RowMajor, Target::Gpu));
    assert!(!is_hit(&output, 8, OutputOrder::Axes([1, 0][..].into()), Target::Cpu));
    assert!(is_hit(&output, 8, OutputOrder::Axes([0, 1][..].into()), Target::Cpu));
}

fn the_least_recent_plans_go() {
    for len in 1..3 * MAX_CACHED_PLANS {
        assert!(!is_cached(&of_length(len + 1)) && (is_cached(&of_length(1)) || len == 1));
    }
    assert_eq!(cache_counts().plans, MAX_CACHED_PLANS);
    assert!(!is_cached(&of_length(2)));

    let long = |len| (0..50_000).fold(of_length(len), |y, _| exp(y));
    (1..20).for_each(|len| assert!(!is_cached(&long(len)) && cache_counts().bytes <= MAX_CACHED_BYTES));
    assert!(is_cached(&long(19)) && !is_cached(&long(1)));
}

#[cfg(target_os = "linux")]
fn a_child_forked_among_busy_threads_can_plan() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    let is_done = AtomicBool::new(false);
    let fork = |_| {
        let mut status = 0;
        // SAFETY: the child only allocates, which glibc allows, and leaves without unwinding.
        unsafe {
            let child = libc::fork();
            if child == 0 {
                libc::alarm(20);
                is_cached(&of_length(7));
                libc::_exit(i32::from(!is_cached(&of_length(7))));
            }
            libc::waitpid(child, &mut status, 0);
        }
        status == 0
    };
    let all_planned = std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_done.load(Relaxed) {
                    cache_counts();
                }
            });
        }
        let all_planned = (0..20).all(fork);
        is_done.store(true, Relaxed);
        all_planned
    });
    assert!(all_planned);
}

#[test]
fn the_cache_is_right_bounded_and_safe() {
    a_plan_serves_other_data_and_nothing_else();
    the_least_recent_plans_go();
    #[cfg(target_os = "linux")]
    a_child_forked_among_busy_threads_can_plan();
}
