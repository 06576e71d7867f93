//! A listing as a loop of AVX2 or AVX-512 instructions.

use iced_x86::Code::*;
use iced_x86::{Code, Encoder, IcedError, Instruction, MemoryOperand, Register};
use smallvec::{SmallVec, smallvec};
use stegun_ops::{BLOCK, SimdLevel};

use super::lower::{Binary, Constant, Line, Listing, Source};
use super::{MAX_STREAMS, Stream};
use crate::executor::CACHE_LINE;

/// The arguments, and the address of the constants.
const STREAMS: Register = Register::RDI;
const SCALARS: Register = Register::RSI;
const TURNS: Register = Register::RDX;
const CONSTANTS: Register = Register::RAX;

/// The address of each stream. All but the first `UNSAVED` are the caller's, and must be restored.
const ADDRESSES: [Register; MAX_STREAMS] = {
    use Register::*;
    [RCX, R8, R9, R10, R11, RBX, RBP, R12, R13, R14, R15]
};
const UNSAVED: usize = 5;

/// Each line is done for up to this many vectors at once, which hide each other's latency.
const MOST_COPIES: usize = 4;

const JUMP_BYTES: u64 = 5;

/// How many bytes ahead of a load or a store its memory is asked for.
const AHEAD: usize = 2048;

/// A vector of each [`Constant`].
#[repr(align(64))]
struct Constants<T>([T; 6]);

static SINGLES: Constants<[u32; 16]> =
    Constants([[0; 16], [0x3f80_0000; 16], [0x7f80_0000; 16], [1 << 31; 16], [!0 >> 1; 16], [!0; 16]]);
static DOUBLES: Constants<[u64; 8]> =
    Constants([[0; 8], [0x3ff << 52; 8], [0x7ff << 52; 8], [1 << 63; 8], [!0 >> 1; 8], [!0; 8]]);

/// The bytes of the function, and the elements of one turn of its loop.
pub(super) fn encoded(listing: &Listing) -> Option<(Vec<u8>, usize)> {
    let is_wide = SimdLevel::current() == SimdLevel::Avx512;
    let (vector_bytes, registers) = if is_wide { (64, 32) } else { (32, 16) };
    let (places, needed) = allocate(&listing.lines);
    let lanes = vector_bytes / if listing.is_double { 8 } else { 4 };
    // The last register is kept for scratch work.
    let most = 1 << ((registers - 1) / needed).min(MOST_COPIES).checked_ilog2()?;
    if listing.streams > MAX_STREAMS {
        return None;
    }
    let a_turn = most.min(BLOCK / lanes);
    let mut assembler = Assembler {
        encoder: Encoder::new(64),
        at: 0,
        is_wide,
        is_double: listing.is_double,
        lanes,
        a_turn,
        most,
        places,
        masks: if is_wide { allocate_masks(&listing.lines, most) } else { vec![None; listing.lines.len()] },
    };
    assembler.function(listing).expect("each instruction has the operands of its code");
    Some((assembler.encoder.take_buffer(), a_turn * lanes))
}

/// The operand of a line that need not be another line.
fn source_of(line: &Line) -> Option<Source> {
    match *line {
        Line::Load { .. } | Line::Store { .. } => None,
        Line::Copy(source) | Line::Sqrt(source) | Line::Binary(_, _, source) => Some(source),
        Line::Select { chosen, .. } => Some(chosen),
    }
}

fn reads(line: &Line) -> SmallVec<[usize; 3]> {
    let mut lines = match *line {
        Line::Store { value, .. } | Line::Binary(_, value, _) => smallvec![value],
        Line::Select { condition, other, .. } => smallvec![condition, other],
        _ => SmallVec::new(),
    };
    if let Some(Source::Line(line)) = source_of(line) {
        lines.push(line);
    }
    lines
}

/// The first mask register of each comparison that is read only as a condition, while there are any. K1 is scratch.
fn allocate_masks(lines: &[Line], copies: usize) -> Vec<Option<Register>> {
    let (mut last_reader, mut is_value) = (vec![0; lines.len()], vec![false; lines.len()]);
    for (at, line) in lines.iter().enumerate() {
        for (index, read) in reads(line).into_iter().enumerate() {
            last_reader[read] = at;
            is_value[read] |= index > 0 || !matches!(line, Line::Select { .. });
        }
    }
    let mut busy_until = vec![0; 6 / copies];
    let mask = |(at, line): (usize, &Line)| {
        let is_condition = matches!(line, Line::Binary(Binary::Compare(_), ..)) && !is_value[at];
        let slot = busy_until.iter().position(|&until| is_condition && until <= at)?;
        busy_until[slot] = last_reader[at];
        Some(Register::K2 + (slot * copies) as u32)
    };
    lines.iter().enumerate().map(mask).collect()
}

/// The register of each line, and how many there are.
fn allocate(lines: &[Line]) -> (Vec<usize>, usize) {
    let mut last_reader: Vec<_> = (0..lines.len()).collect();
    for (at, line) in lines.iter().enumerate() {
        reads(line).into_iter().for_each(|read| last_reader[read] = at);
    }
    let (mut places, mut free, mut count) = (Vec::<usize>::new(), Vec::new(), 0);
    for (at, line) in lines.iter().enumerate() {
        for read in reads(line) {
            if last_reader[read] == at {
                last_reader[read] = usize::MAX;
                free.push(places[read]);
            }
        }
        places.push(free.pop().unwrap_or(count));
        count = count.max(places[at] + 1);
        if last_reader[at] == at {
            free.push(places[at]);
        }
    }
    (places, count)
}

struct Assembler {
    encoder: Encoder,
    at: u64,
    is_wide: bool,
    is_double: bool,
    lanes: usize,
    /// The vectors that a stream has side by side, before it takes its step.
    a_turn: usize,
    /// The vectors of each line, in the loop that takes several turns at once.
    most: usize,
    places: Vec<usize>,
    masks: Vec<Option<Register>>,
}

type Done = Result<(), IcedError>;

fn field(stream: usize, offset: usize) -> MemoryOperand {
    MemoryOperand::with_base_displ(STREAMS, (stream * size_of::<Stream>() + offset) as i64)
}

fn memory(source: Source) -> Option<MemoryOperand> {
    match source {
        Source::Scalar(offset) => Some(MemoryOperand::with_base_displ(SCALARS, offset as i64)),
        Source::Constant(it) => Some(constant(it)),
        Source::Line(_) => None,
    }
}

fn constant(constant: Constant) -> MemoryOperand {
    MemoryOperand::with_base_displ(CONSTANTS, 64 * constant as i64)
}

impl Assembler {
    fn emit(&mut self, instruction: Result<Instruction, IcedError>) -> Done {
        self.at += self.encoder.encode(&instruction?, self.at)? as u64;
        Ok(())
    }

    /// Of the codes for 256 and for 512 bits, each in single and in double precision.
    fn pick(&self, codes: [Code; 4]) -> Code {
        codes[2 * usize::from(self.is_wide) + usize::from(self.is_double)]
    }

    fn register(&self, line: usize, copy: usize) -> Register {
        (if self.is_wide { Register::ZMM0 } else { Register::YMM0 })
            + (self.places[line] * self.most + copy) as u32
    }

    fn mask(&self, line: usize, copy: usize) -> Option<Register> {
        self.masks[line].map(|first| first + copy as u32)
    }

    fn scratch(&self) -> Register {
        if self.is_wide { Register::ZMM31 } else { Register::YMM15 }
    }

    /// A scalar or a constant is in the scratch register, where it is loaded once for all the copies of its line.
    fn operand(&self, source: Source, copy: usize) -> Register {
        if let Source::Line(line) = source { self.register(line, copy) } else { self.scratch() }
    }

    fn load(&self) -> Code {
        if self.is_wide { EVEX_Vmovups_zmm_k1z_zmmm512 } else { VEX_Vmovups_ymm_ymmm256 }
    }

    fn element(&self, stream: usize, is_bool: bool, copy: usize) -> MemoryOperand {
        let size = if is_bool { 1 } else { 4 << u32::from(self.is_double) };
        MemoryOperand::with_base_displ(ADDRESSES[stream], (copy % self.a_turn * self.lanes * size) as i64)
    }

    fn function(&mut self, listing: &Listing) -> Done {
        let addresses = &ADDRESSES[..listing.streams];
        for &saved in addresses.iter().skip(UNSAVED) {
            self.emit(Instruction::with1(Push_r64, saved))?;
        }
        let constants = if self.is_double {
            DOUBLES.0.as_ptr().expose_provenance()
        } else {
            SINGLES.0.as_ptr().expose_provenance()
        };
        self.emit(Instruction::with2(Mov_r64_imm64, CONSTANTS, constants as u64))?;
        for (stream, &address) in addresses.iter().enumerate() {
            self.emit(Instruction::with2(
                Mov_r64_rm64,
                address,
                field(stream, std::mem::offset_of!(Stream, data)),
            ))?;
        }
        self.repeat(listing, self.most)?;
        if self.most > self.a_turn {
            self.repeat(listing, self.a_turn)?;
        }
        for &saved in addresses.iter().skip(UNSAVED).rev() {
            self.emit(Instruction::with1(Pop_r64, saved))?;
        }
        self.emit(Ok(Instruction::with(VEX_Vzeroupper)))?;
        self.emit(Ok(Instruction::with(Retnq)))
    }

    /// A loop over so many vectors at once, for as long as enough turns are left.
    fn repeat(&mut self, listing: &Listing, copies: usize) -> Done {
        let turns = (copies / self.a_turn) as i32;
        // Its length is needed before it, and nothing in it depends on where it lies.
        let outer = (std::mem::replace(&mut self.encoder, Encoder::new(64)), self.at);
        (0..listing.lines.len()).try_for_each(|at| self.copies_of(listing, at, copies))?;
        self.emit(Instruction::with2(Sub_rm64_imm8, TURNS, turns))?;
        let body = self.encoder.take_buffer();
        (self.encoder, self.at) = outer;

        let top = self.at + JUMP_BYTES;
        self.emit(Instruction::with_branch(Jmp_rel32_64, top + body.len() as u64))?;
        body.iter().for_each(|&byte| self.encoder.write_u8(byte));
        self.at += body.len() as u64;
        self.emit(Instruction::with2(Cmp_rm64_imm8, TURNS, turns))?;
        self.emit(Instruction::with_branch(Jae_rel32_64, top))
    }

    /// Each stream has one line, and takes its steps there.
    fn copies_of(&mut self, listing: &Listing, at: usize, copies: usize) -> Done {
        let line = listing.lines[at];
        if let Some(place) = source_of(&line).and_then(memory) {
            self.emit(Instruction::with2(self.load(), self.scratch(), place))?;
        }
        for copy in 0..copies {
            self.line(line, at, copy)?;
            let (Line::Store { stream, is_bool, .. } | Line::Load { stream, is_bool }) = line else {
                continue;
            };
            let offset = copy % self.a_turn * if self.is_wide { 64 } else { 32 };
            if listing.is_streaming && !is_bool && offset.is_multiple_of(CACHE_LINE) {
                let ahead = MemoryOperand::with_base_displ(ADDRESSES[stream], (AHEAD + offset) as i64);
                self.emit(Instruction::with1(Prefetcht0_m8, ahead))?;
            }
            if (copy + 1).is_multiple_of(self.a_turn) {
                let step = field(stream, std::mem::offset_of!(Stream, step));
                self.emit(Instruction::with2(Add_r64_rm64, ADDRESSES[stream], step))?;
            }
        }
        Ok(())
    }

    fn line(&mut self, line: Line, at: usize, copy: usize) -> Done {
        let out = self.register(at, copy);
        let instruction = match line {
            Line::Load { stream, is_bool: false } => {
                Instruction::with2(self.load(), out, self.element(stream, false, copy))
            }
            Line::Load { stream, is_bool: true } => {
                return self.load_bools(out, self.element(stream, true, copy));
            }
            Line::Store { stream, is_bool, value } => {
                let (place, value) = (self.element(stream, is_bool, copy), self.register(value, copy));
                if is_bool {
                    return self.store_bools(place, value);
                }
                let store = if self.is_wide { EVEX_Vmovups_zmmm512_k1z_zmm } else { VEX_Vmovups_ymmm256_ymm };
                Instruction::with2(store, place, value)
            }
            Line::Copy(source) => Instruction::with2(self.load(), out, self.operand(source, copy)),
            Line::Sqrt(source) => Instruction::with2(self.pick(SQRT), out, self.operand(source, copy)),
            Line::Binary(Binary::Compare(predicate), a, b) => {
                let (mask, a) = (self.mask(at, copy), self.register(a, copy));
                let flags = mask.unwrap_or(if self.is_wide { Register::K1 } else { out });
                self.emit(Instruction::with4(
                    self.pick(COMPARE),
                    flags,
                    a,
                    self.operand(b, copy),
                    predicate as u32,
                ))?;
                return if mask.is_some() { Ok(()) } else { self.spread_flags(out) };
            }
            Line::Binary(op, a, b) => {
                Instruction::with3(self.pick(codes(op)), out, self.register(a, copy), self.operand(b, copy))
            }
            Line::Select { condition, chosen, other } => {
                let (mask, chosen) = (self.mask(condition, copy), self.operand(chosen, copy));
                let (condition, other) = (self.register(condition, copy), self.register(other, copy));
                if self.is_wide {
                    let gather = if self.is_double { EVEX_Vpmovq2m_kr_zmm } else { EVEX_Vpmovd2m_kr_zmm };
                    if mask.is_none() {
                        self.emit(Instruction::with2(gather, Register::K1, condition))?;
                    }
                    let mut blend = Instruction::with3(self.pick(BLEND), out, other, chosen)?;
                    blend.set_op_mask(mask.unwrap_or(Register::K1));
                    Ok(blend)
                } else {
                    Instruction::with4(self.pick(BLEND), out, other, chosen, condition)
                }
            }
        };
        self.emit(instruction)
    }

    /// After a comparison of AVX-512, which gives one bit a lane.
    fn spread_flags(&mut self, out: Register) -> Done {
        let spread = if self.is_double { EVEX_Vpmovm2q_zmm_kr } else { EVEX_Vpmovm2d_zmm_kr };
        if self.is_wide { self.emit(Instruction::with2(spread, out, Register::K1)) } else { Ok(()) }
    }

    /// Any byte but 0 is true.
    fn load_bools(&mut self, out: Register, place: MemoryOperand) -> Done {
        self.emit(Instruction::with2(self.pick(WIDEN), out, place))?;
        let flags = if self.is_wide { Register::K1 } else { out };
        self.emit(Instruction::with3(self.pick(EXCEEDS), flags, out, constant(Constant::Zero)))?;
        self.spread_flags(out)
    }

    fn store_bools(&mut self, place: MemoryOperand, value: Register) -> Done {
        if self.is_wide {
            let (unit, narrow) = match self.is_double {
                true => (EVEX_Vpabsq_zmm_k1z_zmmm512b64, EVEX_Vpmovqb_xmmm64_k1z_zmm),
                false => (EVEX_Vpabsd_zmm_k1z_zmmm512b32, EVEX_Vpmovdb_xmmm128_k1z_zmm),
            };
            self.emit(Instruction::with2(unit, Register::ZMM31, value))?;
            return self.emit(Instruction::with2(narrow, place, Register::ZMM31));
        }
        let (low, packed) = (Register::XMM0 + (value as u32 - Register::YMM0 as u32), Register::XMM15);
        self.emit(Instruction::with3(VEX_Vextracti128_xmmm128_ymm_imm8, packed, value, 1u32))?;
        self.emit(Instruction::with3(VEX_Vpackssdw_xmm_xmm_xmmm128, packed, low, packed))?;
        if self.is_double {
            self.emit(Instruction::with3(VEX_Vpackssdw_xmm_xmm_xmmm128, packed, packed, packed))?;
        }
        self.emit(Instruction::with3(VEX_Vpacksswb_xmm_xmm_xmmm128, packed, packed, packed))?;
        self.emit(Instruction::with2(VEX_Vpabsb_xmm_xmmm128, packed, packed))?;
        let store = if self.is_double { VEX_Vmovd_rm32_xmm } else { VEX_Vmovq_xmmm64_xmm };
        self.emit(Instruction::with2(store, place, packed))
    }
}

const SQRT: [Code; 4] = [
    VEX_Vsqrtps_ymm_ymmm256,
    VEX_Vsqrtpd_ymm_ymmm256,
    EVEX_Vsqrtps_zmm_k1z_zmmm512b32_er,
    EVEX_Vsqrtpd_zmm_k1z_zmmm512b64_er,
];
const COMPARE: [Code; 4] = [
    VEX_Vcmpps_ymm_ymm_ymmm256_imm8,
    VEX_Vcmppd_ymm_ymm_ymmm256_imm8,
    EVEX_Vcmpps_kr_k1_zmm_zmmm512b32_imm8_sae,
    EVEX_Vcmppd_kr_k1_zmm_zmmm512b64_imm8_sae,
];
const BLEND: [Code; 4] = [
    VEX_Vblendvps_ymm_ymm_ymmm256_ymm,
    VEX_Vblendvpd_ymm_ymm_ymmm256_ymm,
    EVEX_Vblendmps_zmm_k1z_zmm_zmmm512b32,
    EVEX_Vblendmpd_zmm_k1z_zmm_zmmm512b64,
];
const WIDEN: [Code; 4] = [
    VEX_Vpmovzxbd_ymm_xmmm64,
    VEX_Vpmovzxbq_ymm_xmmm32,
    EVEX_Vpmovzxbd_zmm_k1z_xmmm128,
    EVEX_Vpmovzxbq_zmm_k1z_xmmm64,
];
const EXCEEDS: [Code; 4] = [
    VEX_Vpcmpgtd_ymm_ymm_ymmm256,
    VEX_Vpcmpgtq_ymm_ymm_ymmm256,
    EVEX_Vpcmpgtd_kr_k1_zmm_zmmm512b32,
    EVEX_Vpcmpgtq_kr_k1_zmm_zmmm512b64,
];

fn codes(op: Binary) -> [Code; 4] {
    match op {
        Binary::Add => [
            VEX_Vaddps_ymm_ymm_ymmm256,
            VEX_Vaddpd_ymm_ymm_ymmm256,
            EVEX_Vaddps_zmm_k1z_zmm_zmmm512b32_er,
            EVEX_Vaddpd_zmm_k1z_zmm_zmmm512b64_er,
        ],
        Binary::Subtract => [
            VEX_Vsubps_ymm_ymm_ymmm256,
            VEX_Vsubpd_ymm_ymm_ymmm256,
            EVEX_Vsubps_zmm_k1z_zmm_zmmm512b32_er,
            EVEX_Vsubpd_zmm_k1z_zmm_zmmm512b64_er,
        ],
        Binary::Multiply => [
            VEX_Vmulps_ymm_ymm_ymmm256,
            VEX_Vmulpd_ymm_ymm_ymmm256,
            EVEX_Vmulps_zmm_k1z_zmm_zmmm512b32_er,
            EVEX_Vmulpd_zmm_k1z_zmm_zmmm512b64_er,
        ],
        Binary::Divide => [
            VEX_Vdivps_ymm_ymm_ymmm256,
            VEX_Vdivpd_ymm_ymm_ymmm256,
            EVEX_Vdivps_zmm_k1z_zmm_zmmm512b32_er,
            EVEX_Vdivpd_zmm_k1z_zmm_zmmm512b64_er,
        ],
        Binary::Min => [
            VEX_Vminps_ymm_ymm_ymmm256,
            VEX_Vminpd_ymm_ymm_ymmm256,
            EVEX_Vminps_zmm_k1z_zmm_zmmm512b32_sae,
            EVEX_Vminpd_zmm_k1z_zmm_zmmm512b64_sae,
        ],
        Binary::Max => [
            VEX_Vmaxps_ymm_ymm_ymmm256,
            VEX_Vmaxpd_ymm_ymm_ymmm256,
            EVEX_Vmaxps_zmm_k1z_zmm_zmmm512b32_sae,
            EVEX_Vmaxpd_zmm_k1z_zmm_zmmm512b64_sae,
        ],
        Binary::And => [
            VEX_Vandps_ymm_ymm_ymmm256,
            VEX_Vandpd_ymm_ymm_ymmm256,
            EVEX_Vandps_zmm_k1z_zmm_zmmm512b32,
            EVEX_Vandpd_zmm_k1z_zmm_zmmm512b64,
        ],
        Binary::Or => [
            VEX_Vorps_ymm_ymm_ymmm256,
            VEX_Vorpd_ymm_ymm_ymmm256,
            EVEX_Vorps_zmm_k1z_zmm_zmmm512b32,
            EVEX_Vorpd_zmm_k1z_zmm_zmmm512b64,
        ],
        Binary::Xor => [
            VEX_Vxorps_ymm_ymm_ymmm256,
            VEX_Vxorpd_ymm_ymm_ymmm256,
            EVEX_Vxorps_zmm_k1z_zmm_zmmm512b32,
            EVEX_Vxorpd_zmm_k1z_zmm_zmmm512b64,
        ],
        Binary::Compare(_) => COMPARE,
    }
}
