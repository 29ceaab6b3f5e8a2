//! A whole file, in each string layout, in small batches and from the middle.

#![no_main]

use lamella::StringLayout::{Bytes, Dictionary, LargeOffsets, Offsets, Stored, View};
use lamella_fuzz::{choices, drain, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = open(bytes) else { return };
    let choice = choices(bytes);
    let layouts = [View, Offsets, LargeOffsets, Dictionary, Bytes, Stored];
    let scan = file.scan().strings(layouts[choice % layouts.len()]);
    match (choice >> 8) % 4 {
        0 => drain(scan.batch_rows(23)),
        1 => drain(scan.row_ranges([1..3, 5..6, 20..27, 35..200])),
        _ => drain(scan),
    }
});
