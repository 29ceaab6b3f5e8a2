//! Each codec crate alone against arrow-rs, on the same pages in memory.
//!
//! Arguments keep only the rows whose name holds one of them. `--cases` prints every case behind a row.

mod byte_arrays;
mod hybrid;
mod numbers;
mod peer;
mod race;

/// The values in a page, as most writers have it.
const PAGE: usize = 20_000;
const PAGES: usize = 10;
/// The values that each call reads.
const BATCH: usize = 1024;

fn main() -> anyhow::Result<()> {
    let mut table = race::Table::new(std::env::args().skip(1).collect());
    hybrid::rows(&mut table)?;
    numbers::rows(&mut table)?;
    byte_arrays::rows(&mut table)
}
