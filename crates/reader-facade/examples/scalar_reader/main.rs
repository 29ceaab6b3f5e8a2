//! A whole Parquet reader, one value at a time, made from the codec crates alone.
//!
//! It is slow, and short enough to read in one sitting. Start at `reader/mod.rs`. The tests in
//! `spec-tests` hold the fast reader to its answers.
//!
//! ```sh
//! cargo run --example scalar_reader [FILE]
//! ```

mod reader;

const BUNDLED: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/nested.pyarrow.v1.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or(BUNDLED.into());
    let records = reader::read_file(std::fs::read(path)?)?;
    for record in records.iter().take(5) {
        println!("{record}");
    }
    println!("{} records in all", records.len());
    Ok(())
}
