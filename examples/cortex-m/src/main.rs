//! Clamps four readings and takes their logit, with no operating system and no allocator.
#![no_std]
#![no_main]

use core::arch::{asm, naked_asm};
use core::hint::black_box;

use stegun_ops::out::{self, Arg};

/// Turns the floating-point unit on, before any compiled code can use it.
#[unsafe(no_mangle)]
#[unsafe(naked)]
extern "C" fn reset() -> ! {
    naked_asm!("ldr r0, =0xe000ed88", "mov r1, #0xf00000", "str r1, [r0]", "dsb", "isb", "b {}", sym main)
}

extern "C" fn main() -> ! {
    let (readings, mut scores) = (black_box([-3.0f32, 0.25, 0.5, 7.0]), [0.0f32; 4]);
    let is_accepted = out::clamp(&readings, 0.0, 1.0, &mut scores).is_ok()
        && out::logit(Arg::Out, Some(0.1), &mut scores).is_ok();
    let expected = [-2.197_224_6, -1.098_612_3, 0.0, 2.197_224_4];
    exit(is_accepted && scores.iter().zip(expected).all(|(score, expected)| (score - expected).abs() < 1e-6))
}

/// Tells the debugger or emulator how it went, by Arm's semihosting call SYS_EXIT.
fn exit(is_success: bool) -> ! {
    let reason: u32 = if is_success { 0x20026 } else { 0x20023 };
    // SAFETY: the host stops the program here.
    unsafe { asm!("2: bkpt 0xab", "b 2b", in("r0") 0x18, in("r1") reason, options(noreturn)) }
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    exit(false)
}
