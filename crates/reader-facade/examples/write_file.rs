//! Copies a file batch by batch, with another codec and a Bloom filter.

use lamella::ParquetFile;
use lamella_writer::{ColumnOptions, Options, Writer};

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let copy = folder.path().join("copy.parquet");
    let source = ParquetFile::open(PENGUINS)?;

    let options = Options::default()
        .compression("zstd:9".parse()?)
        .row_group_rows(100)
        .column("species", ColumnOptions::default().bloom_filter(0.01));
    let mut writer = Writer::create(&copy, source.arrow_schema()?, &options)?;
    for batch in source.scan().batches()? {
        writer.write(&batch?)?;
    }
    // The file appears under its name only now, and only if it is whole.
    writer.finish()?;

    let written = ParquetFile::open(&copy)?;
    let footer = written.footer();
    println!("wrote {} rows in {} row groups", footer.num_rows(), footer.row_groups().len());
    Ok(())
}
