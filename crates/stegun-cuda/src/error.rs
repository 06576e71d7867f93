//! What can go wrong, and what to do about it.

/// Why work could not be done on a GPU.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum CudaError {
    #[error("the NVIDIA driver (libcuda) was not found: install it, or move the data to the CPU")]
    NoDriver,
    #[error(
        "NVRTC (libnvrtc) was not found: install it with `pip install \"stegun[cuda]\"`, or put the CUDA \
         toolkit's libraries on the library path"
    )]
    NoCompiler,
    #[error("the GPU has no room for {0} more bytes: free other arrays, or work on the data in pieces")]
    OutOfMemory(usize),
    #[error("operands are on GPUs {0} and {1}: move them all to one")]
    MixedDevices(usize, usize),
    #[error("gathers, scatters, scans, sorts and linear algebra have no CUDA kernels: do them on the CPU")]
    NoKernel,
    #[error("one loop has {given} {what}, and a kernel takes at most {limit}: split the function in two")]
    TooLarge { what: &'static str, given: usize, limit: usize },
    #[error(
        "NVRTC could not compile for sm_{architecture}; check that its version supports this GPU:\n{log}"
    )]
    Compile { architecture: u32, log: String },
    #[error(
        "{call} failed with {status}; check the GPU with nvidia-smi, and that the driver is no older than NVRTC's major version"
    )]
    Driver { call: &'static str, status: String },
}
