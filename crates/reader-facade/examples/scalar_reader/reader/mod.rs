//! A file is a list of row groups. Each has one *chunk* for each leaf of the schema, and a chunk is
//! a run of pages. The footer at the end says where the chunks are.
//!
//! | File | Turns | Into |
//! |---|---|---|
//! | `pages.rs` | The pages of a chunk | Entries: two levels and perhaps a value |
//! | `encodings.rs` | The bytes of a page | Levels and values |
//! | `records.rs` | The entries of all columns | Nested records |

mod encodings;
mod pages;
mod records;
mod value;

use lamella_file_metadata::Footer;

pub use value::{Result, Value};

/// Every record of the file that has these bytes.
pub fn read_file(file: Vec<u8>) -> Result<Vec<Value>> {
    let file = bytes::Bytes::from(file);
    let footer = Footer::from_file_bytes(&file)?;
    let schema = footer.schema();

    let mut all_records = Vec::new();
    for (number, row_group) in footer.row_groups().iter().enumerate() {
        let mut columns = Vec::new();
        for column in schema.columns() {
            let chunk = footer.chunk_location(number, column.index())?;
            columns.push(pages::read_chunk(&file, &chunk, column, footer.writer())?);
        }
        let mut assembler = records::Assembler::new(columns);
        for _ in 0..row_group.num_rows {
            all_records.push(assembler.occurrence(schema.root())?);
        }
    }
    Ok(all_records)
}
