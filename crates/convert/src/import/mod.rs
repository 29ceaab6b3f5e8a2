//! From text and Arrow IPC to Parquet.
//!
//! Text is cut into *blocks* of whole rows. Each block is split into cells and typed on its own, so
//! blocks are parsed side by side. Writing starts with the types of the first few blocks. If a later
//! block needs a wider type, the rest is read for its types alone, and the file is written anew.

mod arrow;
mod block;
mod csv;
mod input;
mod json;
mod listing;
mod note;
mod options;
mod passes;
mod source;
mod text_table;
mod types;

use std::io::Write;

use arrow_schema::SchemaRef;
use lamella_writer::Writer;

pub use input::Input;
pub use listing::list;
pub use note::Note;
pub use options::{DateOrder, DecimalMark, Options};

use crate::error::Result;
use crate::format::Format;

/// A Parquet file that has all its rows and is yet to be finished.
#[non_exhaustive]
pub struct Imported<W: Write> {
    /// Its `finish` or `into_inner` completes the file.
    pub writer: Writer<W>,
    /// What a user should be told of how the inputs were read, each with its input's name.
    pub notes: Vec<(String, Note)>,
}

/// Writes all of `inputs`, as one table, to the writer that `create` makes for its schema.
///
/// When a late row widens a column, that writer is dropped and `create` is called again, so each call
/// must start an empty file.
pub fn to_parquet<W: Write>(
    inputs: &[Input],
    format: Format,
    options: &Options,
    mut create: impl FnMut(SchemaRef) -> Result<Writer<W>>,
) -> Result<Imported<W>> {
    let (writer, notes) = match format {
        Format::ArrowFile | Format::ArrowStream => (arrow::copy(inputs, &mut create)?, Vec::new()),
        _ => {
            let table = text_table::TextTable::open(inputs, format, options)?;
            passes::write(table, &mut create)?
        }
    };
    Ok(Imported { writer, notes })
}
