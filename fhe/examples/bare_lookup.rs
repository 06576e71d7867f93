//! tfhe-rs's own lookup, for the benchmark. For each line of input it does one, and prints the seconds that took.

use std::time::Instant;

use tfhe::shortint::gen_keys;
use tfhe::shortint::parameters::v1_8::*;

fn main() {
    let (client, server) = gen_keys(match std::env::args().nth(1).as_deref() {
        Some("2") => V1_8_PARAM_MESSAGE_1_CARRY_1_KS_PBS_GAUSSIAN_2M128,
        Some("4") => V1_8_PARAM_MESSAGE_2_CARRY_2_KS_PBS_GAUSSIAN_2M128,
        Some("6") => V1_8_PARAM_MESSAGE_3_CARRY_3_KS_PBS_GAUSSIAN_2M128,
        _ => panic!("give the bits: 2, 4 or 6"),
    });
    let (table, block) = (server.generate_lookup_table(|value| value / 2), client.unchecked_encrypt(3));
    for _ in std::io::stdin().lines() {
        let start = Instant::now();
        let result = server.apply_lookup_table(&block, &table);
        let seconds = start.elapsed().as_secs_f64();
        assert_eq!(client.decrypt_message_and_carry(&result), 1);
        println!("{seconds}");
    }
}
