//! Every cast beside the naive one, at every SIMD level.

use stegun_ops::{BLOCK, DType, Operand, SimdLevel, cast_kernel};

use crate::naive::Value;

/// Bit patterns of every size, then floats on and just beside the ties of the half types.
fn samples(dtype: DType) -> Vec<u8> {
    if dtype.real().size() == 2 {
        return (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
    }
    let scrambled = (0..1024u64).map(|index| index.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (index % 64));
    let mut bytes: Vec<u8> = scrambled.flat_map(|bits| [bits, !bits]).flat_map(u64::to_le_bytes).collect();
    let ties = [1.0 + 0.5f64.powi(11), 1.0 + 0.5f64.powi(8), 1.0 + 3.0 / 2048.0, 65520.0, 0.5f64.powi(25)];
    let edges = [0.0, 0.5f64.powi(134), 2f64.powi(63), 2f64.powi(64), 300.7, f64::INFINITY, f64::NAN];
    for x in ties.into_iter().chain(edges).flat_map(|x| [x, -x]) {
        if dtype.real() == DType::F32 {
            let x = x as f32;
            bytes.extend([x, x.next_up(), x.next_down(), x].into_iter().flat_map(f32::to_le_bytes));
        } else {
            bytes.extend([x, x.next_up(), x.next_down(), x].into_iter().flat_map(f64::to_le_bytes));
        }
    }
    bytes.resize(bytes.len().next_multiple_of(BLOCK * dtype.size()), 0);
    bytes
}

#[test]
fn every_cast_matches_the_naive_one() {
    // Other tests may run at these levels meanwhile, which changes none of their results.
    for level in SimdLevel::supported() {
        level.activate();
        for (from, to) in DType::ALL.into_iter().flat_map(|from| DType::ALL.map(|to| (from, to))) {
            let mut input = samples(from);
            let count = input.len() / from.size();
            for uniform in [false, true] {
                if uniform {
                    input = input[5 * from.size()..][..from.size()].repeat(BLOCK);
                }
                let mut out = vec![0u8; count * to.size()];
                let operand = Operand { data: input.as_ptr(), uniform };
                // SAFETY: both buffers hold whole blocks.
                unsafe { cast_kernel(from, to)(&[operand], out.as_mut_ptr(), count / BLOCK) };
                for (given, got) in input.chunks(from.size()).cycle().zip(out.chunks(to.size())) {
                    let value = Value::decode(from, given);
                    assert_eq!(
                        Value::decode(to, got),
                        value.cast(to),
                        "{value:?}, {from} to {to}, {level:?}"
                    );
                }
            }
        }
    }
}
