//! The unit of INT96 timestamps, going by the pages that are sound.

use lamella_arrow_mapping::{Int96Units, Options, int96_columns_of_unknown_unit};
use lamella_column_reader::{Chunk, Int96Range, Workspace};

use crate::pages::data_layout;
use crate::verify::CheckedChunk;
use crate::{Inspector, Result};

/// The unit that holds the values of each INT96 column for which nothing else gives one. `chunks` are
/// all those of the file, in the order of its footer.
pub(super) fn units(
    inspector: &Inspector,
    chunks: &[CheckedChunk],
    options: &Options,
) -> Result<Int96Units> {
    let schema = inspector.footer().schema();
    let mut input = inspector.file().chunk_input();
    let mut workspace = Workspace::default();
    let mut units = Int96Units::new();
    for column in int96_columns_of_unknown_unit(inspector.footer(), None, options)? {
        let mut range = Int96Range::default();
        for checked in chunks.iter().skip(column).step_by(schema.num_columns()) {
            let Ok(chunk) = inspector.file().chunk_of(checked.row_group, column) else { continue };
            for part in sound_parts(chunk, checked) {
                // A value that is missed here is never misread: one that overflows fails the read.
                let _ = range.add_chunk(part, schema.column(column), &mut input, &mut workspace);
            }
        }
        units.extend(range.unit().map(|unit| (column, unit)));
    }
    Ok(units)
}

/// All of `chunk` if it is sound, and otherwise each of its sound pages as a chunk of its own.
fn sound_parts(chunk: Chunk, checked: &CheckedChunk) -> Vec<Chunk> {
    if checked.pages.iter().all(|page| page.tally.is_ok()) {
        return vec![chunk];
    }
    let sound = checked.pages.iter().filter(|page| page.tally.is_ok());
    let parts = sound.filter_map(|checked| checked.page).map(|page| Chunk {
        range: page.range(),
        // A chunk with no entries is not read, even if it has a dictionary.
        entries: data_layout(&page).map_or(1, |layout| layout.entries as u64),
        ..chunk.clone()
    });
    parts.collect()
}
