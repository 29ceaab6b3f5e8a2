//! Streams two columns of a file, and takes a mean for each group.

use std::collections::BTreeMap;

use lamella::ParquetFile;
use lamella::arrow_array::cast::AsArray;
use lamella::arrow_array::types::Float32Type;

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

#[derive(Default)]
struct Total {
    sum: f64,
    count: u32,
}

fn main() -> Result<(), lamella::Error> {
    let file = ParquetFile::open(PENGUINS)?;
    let mut totals = BTreeMap::<String, Total>::new();
    for batch in file.scan().columns(["species", "flipper_length_mm"]).batches()? {
        let batch = batch?;
        // Text comes as string views, which point into the file's pages.
        let species = batch.column(0).as_string_view();
        let lengths = batch.column(1).as_primitive::<Float32Type>();
        for row in species.iter().zip(lengths) {
            if let (Some(species), Some(length)) = row {
                let total = totals.entry(species.into()).or_default();
                total.sum += f64::from(length);
                total.count += 1;
            }
        }
    }
    for (species, Total { sum, count }) in totals {
        println!("{species}: {count} flippers of {:.1} mm on average", sum / f64::from(count));
    }
    Ok(())
}
