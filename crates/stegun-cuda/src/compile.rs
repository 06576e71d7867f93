//! Which of a machine's copies of NVRTC compiles for a GPU, and to what.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::CudaError;
use crate::nvrtc::{Compiled, Nvrtc, Output, Version};

/// The first release with room for a kernel's parameters beyond 4 KiB.
const OLDEST: Version = (12, 1);

/// Names the one library to use.
const VARIABLE: &str = "STEGUN_NVRTC";

struct Candidates {
    offered: Vec<PathBuf>,
    opened: BTreeMap<PathBuf, Result<&'static Nvrtc, String>>,
}

static CANDIDATES: Mutex<Candidates> =
    Mutex::new(Candidates { offered: Vec::new(), opened: BTreeMap::new() });

/// Adds a copy of NVRTC that the system's loader would not find. These are tried first, in order.
pub fn offer_compiler(path: PathBuf) {
    CANDIDATES.lock().unwrap_or_else(PoisonError::into_inner).offered.push(path);
}

fn system_names(is_windows: bool) -> &'static [&'static str] {
    match is_windows {
        true => &["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"],
        false => &["libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so"],
    }
}

/// What an NVRTC can make that this GPU and its driver will take, or why there is nothing.
fn output(
    version: Version,
    architectures: &[u32],
    gpu: u32,
    driver: Option<Version>,
) -> Result<Output, String> {
    let driver = driver.unwrap_or(version);
    let too_new =
        || format!("needs a newer driver than this one, which is for CUDA {}.{}", driver.0, driver.1);
    match architectures.iter().copied().filter(|&it| it <= gpu).max() {
        _ if version < OLDEST => Err(format!("is older than {}.{}", OLDEST.0, OLDEST.1)),
        None => Err("no longer supports this GPU".into()),
        // A driver takes the machine code of its whole major release, but no PTX that is newer than itself.
        Some(known) if known == gpu && version.0 <= driver.0 => Ok(Output::MachineCode(gpu)),
        Some(known) if version <= driver => Ok(Output::Ptx(known)),
        Some(_) => Err(too_new()),
    }
}

#[derive(Debug)]
pub(crate) struct Compiler {
    nvrtc: &'static Nvrtc,
    output: Output,
    architecture: u32,
}

impl Compiler {
    /// The first that makes machine code for a compute capability, or else the first that makes PTX.
    pub fn choose(architecture: u32, driver: Option<Version>) -> Result<Compiler, CudaError> {
        let mut candidates = CANDIDATES.lock().unwrap_or_else(PoisonError::into_inner);
        let paths: Vec<PathBuf> = match std::env::var_os(VARIABLE).filter(|path| !path.is_empty()) {
            Some(path) => vec![path.into()],
            None => {
                let system = system_names(cfg!(windows)).iter().map(PathBuf::from);
                candidates.offered.iter().cloned().chain(system).collect()
            }
        };
        let (mut portable, mut reasons) = (None, Vec::new());
        for path in paths {
            let open = || Nvrtc::open(&path).map(|nvrtc| &*Box::leak(Box::new(nvrtc)));
            let nvrtc = match candidates.opened.entry(path.clone()).or_insert_with(open) {
                Ok(nvrtc) => *nvrtc,
                Err(_) if system_names(cfg!(windows)).iter().any(|name| path == **name) => continue,
                Err(reason) => {
                    reasons.push(format!("{} did not load ({reason})", path.display()));
                    continue;
                }
            };
            match output(nvrtc.version, &nvrtc.architectures, architecture, driver) {
                Ok(output @ Output::MachineCode(_)) => return Ok(Compiler { nvrtc, output, architecture }),
                Ok(output) => _ = portable.get_or_insert(Compiler { nvrtc, output, architecture }),
                Err(reason) => {
                    let (major, minor) = nvrtc.version;
                    reasons.push(format!("{} is {major}.{minor}, which {reason}", path.display()));
                }
            }
        }
        portable.ok_or_else(|| match reasons.is_empty() {
            true => CudaError::NoCompiler,
            false => CudaError::UnsuitableCompiler { architecture, reasons: reasons.join("; ") },
        })
    }

    pub fn compile(&self, source: &str) -> Result<Compiled, CudaError> {
        let failure = |log| CudaError::Compile { architecture: self.architecture, log };
        self.nvrtc.compile(source, self.output).map_err(failure)
    }
}

/// Compiles for a compute capability, such as 90. It needs no GPU.
pub fn compile(source: &str, architecture: u32) -> Result<Compiled, CudaError> {
    Compiler::choose(architecture, None)?.compile(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As in the wheels `nvidia-cuda-nvrtc` and `nvidia-cuda-nvrtc-cu12` for Windows.
    #[test]
    fn windows_has_the_names_of_both_releases() {
        assert_eq!(system_names(true), ["nvrtc64_130_0.dll", "nvrtc64_120_0.dll"]);
    }

    #[test]
    fn the_output_suits_the_gpu_and_the_driver() {
        let of = |version, gpu, driver| output(version, &[75, 80, 90], gpu, Some(driver));
        assert_eq!(of((12, 9), 90, (12, 2)), Ok(Output::MachineCode(90)));
        assert_eq!(of((12, 1), 80, (13, 0)), Ok(Output::MachineCode(80)));
        assert_eq!(of((12, 4), 120, (12, 8)), Ok(Output::Ptx(90)));
        assert_eq!(of((12, 4), 87, (12, 4)), Ok(Output::Ptx(80)));
        for (refused, reason) in [
            (of((13, 0), 90, (12, 8)), "newer driver"),
            (of((12, 9), 120, (12, 8)), "newer driver"),
            (of((12, 0), 90, (13, 0)), "older than 12.1"),
            (of((13, 0), 70, (13, 0)), "no longer supports"),
        ] {
            assert!(refused.is_err_and(|text| text.contains(reason)), "{reason}");
        }
    }
}
