//! Verifying, describing and salvaging a file, with its footer and without.

#![no_main]

use std::sync::Arc;

use lamella::Bytes;
use lamella_fuzz::{MOST_ROWS, choices, open, validate};
use lamella_inspect::{Error, Inspector, Salvage, SalvageOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = open(bytes).filter(|file| file.footer().num_rows() <= MOST_ROWS) else {
        return;
    };
    let choice = choices(bytes);
    let options = SalvageOptions { keep_nulls: choice & 4 != 0, threads: 1, ..Default::default() };
    let salvage = match choice % 4 {
        0 => {
            let inspector = Inspector::new(file);
            _ = (inspector.verify(1), inspector.regions(0), inspector.pages(0, 0, 0..9, true));
            _ = inspector.anatomy(0, 0, (choice as u64 >> 8) % 3, 0..20);
            return;
        }
        1 => {
            let cut = Bytes::copy_from_slice(&bytes[..(choice >> 8) % bytes.len()]);
            Salvage::without_footer(Arc::new(cut), &file, &options)
        }
        _ => Salvage::new(file, &options),
    };
    if let Some(salvage) = salvage.ok().filter(|it| it.recovery().recovered <= MOST_ROWS) {
        _ = salvage.read(|batch| {
            validate(&batch);
            Ok::<_, Error>(())
        });
    }
});
