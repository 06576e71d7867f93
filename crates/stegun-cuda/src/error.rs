//! What can go wrong, and what to do about it.

const INSTALL: &str = r#"install one with `pip install "stegun[cuda]"` for CUDA 13, or `pip install "stegun[cuda12]"` for CUDA 12"#;

/// Why work could not be done on a GPU.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum CudaError {
    #[error("the NVIDIA driver (libcuda) was not found: install it, or move the data to the CPU")]
    NoDriver,
    #[error(
        "NVRTC (libnvrtc) was not found: {INSTALL}, or put the CUDA toolkit's libraries on the library path"
    )]
    NoCompiler,
    #[error("no NVRTC here suits this GPU (sm_{architecture}) and its driver: {reasons}; {INSTALL}")]
    UnsuitableCompiler { architecture: u32, reasons: String },
    #[error("the GPU has no room for {0} more bytes: free other arrays, or work on the data in pieces")]
    OutOfMemory(usize),
    #[error("operands are on GPUs {0} and {1}: move them all to one")]
    MixedDevices(usize, usize),
    #[error("sorts, transforms and linear algebra have no CUDA kernels: do them on the CPU")]
    NoKernel,
    #[error("one loop has {given} {what}, and a kernel takes at most {limit}: split the function in two")]
    TooLarge { what: &'static str, given: usize, limit: usize },
    #[error("NVRTC could not compile for sm_{architecture}: {log}")]
    Compile { architecture: u32, log: String },
    #[error("{call} failed with {status}: check the GPU with nvidia-smi")]
    Driver { call: &'static str, status: String },
}
