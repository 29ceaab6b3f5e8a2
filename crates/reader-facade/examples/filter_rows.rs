//! Reads only the rows that match a filter, and shows what the filter let the scan skip.

use lamella::{Filter, ParquetFile, RecordBatch, col};

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = ParquetFile::open(PENGUINS)?;

    let filter = col("species").eq("Gentoo").and(col("flipper_length_mm").gt_eq(225));
    let batches = file.scan().filter(filter).collect()?;
    let rows: usize = batches.iter().map(RecordBatch::num_rows).sum();
    println!("{rows} Gentoo penguins have flippers of 225 mm or more");

    // With the feature `sql`, a filter can come from text.
    let filter: Filter = "species LIKE 'Chin%'".parse()?;
    let report = file.scan().filter(filter).explain()?;
    println!(
        "{} are Chinstraps; finding them read {} bytes",
        report.rows_returned, report.bytes_read
    );
    for group in &report.row_groups {
        println!(
            "row group {}: skipped {} of {} rows",
            group.row_group,
            group.rows_skipped(),
            group.rows
        );
    }
    Ok(())
}
