//! A censored log-likelihood and its gradient on a GPU, beside the CPU.
//!
//! Run it with `cargo run --release --example cuda --features cuda`.

use stegun::cuda::Gpu;
use stegun::graph::functions::log_ndtr;
use stegun::graph::{Inputs, gradients, input};

const COUNT: usize = 100_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let limits: Vec<f32> = (0..COUNT).map(|index| index as f32 / 1000.0 - 50.0).collect();
    let (limit, mean) = (input::<f32>("limit", &[COUNT])?, input::<f32>("mean", &[])?);
    let terms = log_ndtr(&limit - &mean);
    let slope = gradients(std::slice::from_ref(&terms), std::slice::from_ref(&mean))?.remove(0);
    let outputs = [terms, slope];

    let gpu = Gpu::new(0).inspect_err(|error| eprintln!("{error}"))?;
    let on_gpu =
        gpu.evaluate(&[(&limit, &gpu.upload(&limits)?), (&mean, &gpu.upload(&[0.25f32])?)], &outputs)?;
    let on_cpu = Inputs::new().with(&limit, &limits)?.with(&mean, &[0.25f32])?.evaluate(&outputs)?;

    assert_eq!(Some(&on_gpu[0].to_vec::<f32>()?[..]), on_cpu[0].as_slice());
    println!("The {COUNT} terms have the same bits on both.");
    println!(
        "Slope in the mean: {:?} on the GPU, {:?} on the CPU",
        on_gpu[1].to_vec::<f32>()?,
        on_cpu[1].as_slice::<f32>().unwrap_or_default()
    );
    Ok(())
}
