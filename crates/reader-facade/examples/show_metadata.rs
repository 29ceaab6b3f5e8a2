//! Prints the schema of a file, and the pages of each column chunk. No value is decoded.

use lamella::ParquetFile;

const PENGUINS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../spec-tests/fixtures/penguins.parquet");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).unwrap_or(PENGUINS.into());
    let file = ParquetFile::open(path)?;
    let footer = file.footer();
    println!("{}", footer.schema());

    for (number, row_group) in footer.row_groups().iter().enumerate() {
        println!("row group {number}: {} rows", row_group.num_rows);
        for column in footer.schema().columns() {
            let chunk = footer.chunk_location(number, column.index())?;
            println!("  {:?}: bytes {:?}, {}", column.path(), chunk.range, chunk.codec);
            for page in file.pages(number, column.index())? {
                let page = page?;
                let header = page.header()?;
                println!("    {}: {} bytes", header.page_type, header.compressed_page_size);
            }
        }
    }
    Ok(())
}
