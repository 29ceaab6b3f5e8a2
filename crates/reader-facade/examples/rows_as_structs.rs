//! Reads and writes Rust structs, with the feature `serde` of `lamella-writer`.

use lamella_writer::rows;
use serde::{Deserialize, Serialize};

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

#[derive(Deserialize)]
struct Penguin {
    species: String,
    flipper_length_mm: Option<f32>,
}

#[derive(Debug, Deserialize, Serialize)]
struct Species {
    name: String,
    longest_flippers: Vec<f32>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let penguins: Vec<Penguin> = rows::read(PENGUINS)?;

    let mut summary = Vec::new();
    for group in penguins.chunk_by(|left, right| left.species == right.species) {
        let mut lengths: Vec<f32> = group.iter().filter_map(|it| it.flipper_length_mm).collect();
        lengths.sort_by(|left, right| right.total_cmp(left));
        lengths.truncate(3);
        summary.push(Species { name: group[0].species.clone(), longest_flippers: lengths });
    }

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("species.parquet");
    rows::write(&path, &summary)?;
    for species in rows::read::<Species>(&path)? {
        println!("{species:?}");
    }
    Ok(())
}
