//! Each decoder alone, at every vector level.

#![no_main]

use lamella_fuzz::decoders::{ALL, Input};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let &[number, width, low, high, ref bytes @ ..] = data {
        let count = usize::from(u16::from_le_bytes([low, high]) % 8192);
        let decoder = ALL[usize::from(number) % ALL.len()];
        lamella_kernels::at_every_level(|| _ = decoder(Input { bytes, width, count }));
    }
});
