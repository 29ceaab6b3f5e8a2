//! The file that is shown when none is given.

use std::io;
use std::ops::Range;

use lamella::{Bytes, ParquetFile, Source};

static BYTES: Bytes = Bytes::from_static(include_bytes!("../penguins.parquet"));

/// A small sample: a species and a flipper length in each of 344 rows.
pub fn penguins() -> ParquetFile {
    ParquetFile::new(Penguins).expect("the sample is a valid file")
}

struct Penguins;

impl Source for Penguins {
    fn len(&self) -> u64 {
        Source::len(&BYTES)
    }

    fn read(&self, range: Range<u64>) -> io::Result<Bytes> {
        BYTES.read(range)
    }

    fn name(&self) -> Option<&str> {
        Some("penguins.parquet")
    }
}
