//! One copy of NVRTC, NVIDIA's compiler library.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::path::Path;
use std::ptr::{null, null_mut};

use crate::library::{functions, open, reason};

/// A CUDA release: major, minor.
pub(crate) type Version = (u32, u32);

type Program = *mut c_void;

functions!(Functions {
    nvrtcVersion(*mut c_int, *mut c_int);
    nvrtcGetNumSupportedArchs(*mut c_int);
    nvrtcGetSupportedArchs(*mut c_int);
    nvrtcCreateProgram(*mut Program, *const c_char, *const c_char, c_int, *const c_void, *const c_void);
    nvrtcCompileProgram(Program, c_int, *const *const c_char);
    nvrtcGetCUBINSize(Program, *mut usize);
    nvrtcGetCUBIN(Program, *mut u8);
    nvrtcGetPTXSize(Program, *mut usize);
    nvrtcGetPTX(Program, *mut u8);
    nvrtcGetProgramLogSize(Program, *mut usize);
    nvrtcGetProgramLog(Program, *mut u8);
    nvrtcDestroyProgram(*mut Program);
});

/// What to compile to, for a compute capability such as 90.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Output {
    MachineCode(u32),
    /// The driver translates it, for that GPU or any later one.
    Ptx(u32),
}

/// What NVRTC makes of a source.
#[derive(Debug)]
pub struct Compiled {
    /// Machine code, or else PTX.
    pub image: Vec<u8>,
    /// The assembler's report, with registers and spills.
    pub log: String,
}

#[derive(Debug)]
pub(crate) struct Nvrtc {
    functions: Functions,
    pub version: Version,
    /// The compute capabilities that it compiles for.
    pub architectures: Vec<u32>,
}

impl Nvrtc {
    /// Opens the library at a path, or the one that the system's loader finds by a name.
    pub fn open(path: &Path) -> Result<Nvrtc, String> {
        // NVRTC opens its builtins by name, which finds those of a wheel only once they are loaded.
        for file in path.parent().and_then(|it| it.read_dir().ok()).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if name.contains("nvrtc-builtins") && !name.contains(".alt") {
                _ = open(file.path());
            }
        }
        let functions = open(path).and_then(Functions::of).map_err(|error| reason(&error))?;
        let (mut major, mut minor, mut count) = (0, 0, 0);
        // SAFETY: each call writes locals, and the list has the length that NVRTC asks for.
        let architectures = unsafe {
            (functions.nvrtcVersion)(&mut major, &mut minor);
            (functions.nvrtcGetNumSupportedArchs)(&mut count);
            let mut list = vec![0u32; count as usize];
            (functions.nvrtcGetSupportedArchs)(list.as_mut_ptr().cast());
            list
        };
        Ok(Nvrtc { functions, version: (major as u32, minor as u32), architectures })
    }

    /// The error is NVRTC's log.
    pub fn compile(&self, source: &str, output: Output) -> Result<Compiled, String> {
        let api = &self.functions;
        let (target, image_size, image) = match output {
            Output::MachineCode(it) => (format!("sm_{it}"), api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN),
            Output::Ptx(it) => (format!("compute_{it}"), api.nvrtcGetPTXSize, api.nvrtcGetPTX),
        };
        let [source, target] = [source, &format!("--gpu-architecture={target}")]
            .map(|text| CString::new(text).expect("generated text has no NUL"));
        // Without contraction, and with exact division and subnormals as by default, the GPU gives the CPU's bits.
        let options = [&*target, c"--std=c++17", c"--fmad=false", c"--ptxas-options=-v"].map(CStr::as_ptr);
        let mut program = null_mut();
        // SAFETY: the program lives until it is destroyed here, and each buffer has the size that NVRTC asks for.
        unsafe {
            let status =
                match (api.nvrtcCreateProgram)(&mut program, source.as_ptr(), null(), 0, null(), null()) {
                    0 => (api.nvrtcCompileProgram)(program, options.len() as c_int, options.as_ptr()),
                    status => return Err(format!("status {status}")),
                };
            let [log, image] = [(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog), (image_size, image)]
                .map(|(size_of, read)| {
                    let mut size = 0;
                    size_of(program, &mut size);
                    let mut bytes = vec![0; size];
                    if size > 0 {
                        read(program, bytes.as_mut_ptr());
                    }
                    bytes
                });
            (api.nvrtcDestroyProgram)(&mut program);
            let log = String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned();
            if status == 0 { Ok(Compiled { image, log }) } else { Err(format!("status {status}\n{log}")) }
        }
    }
}
