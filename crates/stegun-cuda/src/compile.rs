//! CUDA C++ to machine code, through NVRTC.

use std::ffi::CString;

use cudarc::nvrtc::{result, sys};

use crate::CudaError;

/// What NVRTC makes of a source.
#[derive(Debug)]
pub struct Compiled {
    /// The machine code.
    pub cubin: Vec<u8>,
    /// The assembler's report, with registers and spills.
    pub log: String,
}

/// Compiles for a compute capability, such as 90. It needs no GPU.
pub fn compile(source: &str, architecture: u32) -> Result<Compiled, CudaError> {
    // SAFETY: loading NVIDIA's library runs only its initialisers.
    if !unsafe { sys::is_culib_present() } {
        return Err(CudaError::NoCompiler);
    }
    let failure = |log: String| CudaError::Compile { architecture, log };
    let source = CString::new(source).expect("generated source has no NUL");
    // Without contraction, and with exact division and subnormals as by default, the GPU gives the CPU's bits.
    let options = [
        &format!("--gpu-architecture=sm_{architecture}"),
        "--std=c++17",
        "--fmad=false",
        "--ptxas-options=-v",
    ];
    let mut program = result::create_program(&source, None).map_err(|error| failure(error.to_string()))?;
    // SAFETY: the program lives until it is destroyed here, and the buffer has the size that NVRTC asks for.
    unsafe {
        let cubin = result::compile_program(program, &options).and_then(|()| {
            let mut size = 0;
            sys::nvrtcGetCUBINSize(program, &mut size).result()?;
            let mut cubin = vec![0u8; size];
            sys::nvrtcGetCUBIN(program, cubin.as_mut_ptr().cast()).result().map(|()| cubin)
        });
        let log = result::get_program_log(program).unwrap_or_default();
        let log: Vec<u8> = log.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
        let log = String::from_utf8_lossy(&log).into_owned();
        sys::nvrtcDestroyProgram(&mut program);
        match cubin {
            Ok(cubin) => Ok(Compiled { cubin, log }),
            Err(error) => Err(failure(format!("{error}\n{log}"))),
        }
    }
}
