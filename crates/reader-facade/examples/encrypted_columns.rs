//! Gives one column a key of its own, and reads the file without that key. It needs the feature
//! `encryption` of both `lamella` and `lamella-writer`.

use lamella::encryption::{Decryption, Encryption, Key};
use lamella::{OpenOptions, ParquetFile, RecordBatch};
use lamella_writer::{Options, Writer};

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The file stores each key's metadata in the clear, so that a reader can ask for the key.
    let footer_key = Key::generate()?.with_metadata("general");
    let column_key = Key::generate()?.with_metadata("medical");
    let encryption = Encryption::new(footer_key.clone()).column("flipper_length_mm", column_key);

    let source = ParquetFile::open(PENGUINS)?;
    let options = Options::default().encryption(encryption);
    let mut writer = Writer::new(Vec::new(), source.arrow_schema()?, &options)?;
    for batch in source.scan().batches()? {
        writer.write(&batch?)?;
    }
    let encrypted = writer.into_inner()?;

    let decryption = Decryption::new(move |request| {
        Ok((request.metadata == b"general").then(|| footer_key.clone()))
    });
    let file = OpenOptions::default()
        .decryption(decryption)
        .open_source(lamella::Bytes::from(encrypted))?;

    let species = file.scan().columns(["species"]).collect()?;
    println!("species: {} rows", species.iter().map(RecordBatch::num_rows).sum::<usize>());
    match file.scan().columns(["flipper_length_mm"]).collect() {
        Ok(_) => return Err("the column was read without its key".into()),
        Err(error) => println!("flipper_length_mm: {error}"),
    }
    Ok(())
}
