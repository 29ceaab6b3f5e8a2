//! Reads a folder of `key=value` folders as one table, with the feature `dataset`.

use lamella::{Dataset, ParquetFile, col};

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Make the folder: one file for each species, which the file itself does not store.
    let folder = tempfile::tempdir()?;
    let source = ParquetFile::open(PENGUINS)?;
    for species in ["Adelie", "Chinstrap", "Gentoo"] {
        let partition = folder.path().join(format!("species={species}"));
        std::fs::create_dir(&partition)?;
        let scan = source.scan().filter(col("species").eq(species)).columns(["flipper_length_mm"]);
        lamella_writer::write(partition.join("part-0.parquet"), &scan.collect()?)?;
    }

    // A filter on `species` passes over the other folders' files without reading their rows.
    let dataset = Dataset::open(folder.path())?;
    let filter = col("species").not_eq("Gentoo").and(col("flipper_length_mm").gt(205));
    for batch in dataset.scan().filter(filter).batches()? {
        let batch = batch?;
        println!("{} rows of {} columns", batch.num_rows(), batch.num_columns());
    }
    Ok(())
}
