//! Prints `stegun.h`.

fn main() {
    print!("{}", stegun_c::header::header());
}
