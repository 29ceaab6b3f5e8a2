//! Whether another file's pages would mean the same in the new file.

use arrow_schema::{DataType, Field as ArrowField, Schema as ArrowSchema};
use lamella_arrow_mapping::{from_footer, is_byte_array, list_element, value_type};
use lamella_file_metadata::Footer;
use lamella_file_metadata::thrift::RowGroup;
use lamella_schema::{Field, Schema};

use super::source::StoredRowGroup;

/// The footer's entry for `source`, if it fits a file with these schemas. The error says why not.
pub(crate) fn check_fit<'a>(
    source: &StoredRowGroup<'a>,
    arrow: &ArrowSchema,
    parquet: &Schema,
) -> Result<RowGroup<'a>, String> {
    let footer = source.footer;
    check_fields(source, arrow, parquet)?;
    if has_faulty_pages(footer) {
        return Err("its pages can be read only by one who knows which program wrote them".into());
    }
    if (0..source.copied_columns()).any(|column| footer.uses_old_calendar(column)) {
        return Err("its dates are in the old calendar".into());
    }

    let group = footer.decode_row_group(source.number).map_err(|error| error.to_string())?;
    if group.columns.len() != source.copied_columns() {
        return Err("it does not have a chunk for each column".into());
    }
    for chunk in &group.columns {
        if chunk.crypto_metadata.is_some() {
            return Err("it is encrypted".into());
        }
        if chunk.file_path.as_ref().is_some_and(|path| !path.is_empty()) {
            return Err("its pages are in another file".into());
        }
        chunk.location().map_err(|error| error.to_string())?;
    }
    Ok(group)
}

fn check_fields(
    source: &StoredRowGroup<'_>,
    arrow: &ArrowSchema,
    parquet: &Schema,
) -> Result<(), String> {
    let stored = source.footer.schema().root().children();
    let given = stored.len() + source.added_columns.len();
    if given != arrow.fields().len() {
        return Err(format!("it has {given} fields, and the file has {}", arrow.fields().len()));
    }
    if source.added_columns.iter().any(|array| array.len() as u64 != source.rows()) {
        return Err("an added column does not have a value for each of its rows".into());
    }
    let mapping = from_footer(source.footer, None, &Default::default());
    let as_read = mapping.map_err(|error| error.to_string())?.schema;
    for (position, (ours, theirs)) in parquet.root().children().zip(stored).enumerate() {
        let is_alike = is_stored_alike(ours, theirs)
            && (as_read.fields().get(position))
                .is_some_and(|theirs| means_the_same(arrow.field(position), theirs));
        if !is_alike {
            return Err(format!("it does not store {:?} as the file does", ours.name()));
        }
    }
    Ok(())
}

/// Whether two fields have the same names, nesting and types, and so the same levels and values.
pub(crate) fn is_stored_alike(ours: Field<'_>, theirs: Field<'_>) -> bool {
    let storage = |field: Field<'_>| {
        field.as_column().map(|column| (column.physical_type(), column.element().type_length))
    };
    ours.name() == theirs.name()
        && ours.repetition() == theirs.repetition()
        && ours.logical_type() == theirs.logical_type()
        && !theirs.has_unknown_annotation()
        && storage(ours) == storage(theirs)
        && ours.children().len() == theirs.children().len()
        && ours
            .children()
            .zip(theirs.children())
            .all(|(ours, theirs)| is_stored_alike(ours, theirs))
}

/// Of two fields that are stored alike, whether they also agree in what only `ARROW:schema` says,
/// such as the unit of a duration or the size of a list.
fn means_the_same(ours: &ArrowField, theirs: &ArrowField) -> bool {
    match (value_type(ours.data_type()), value_type(theirs.data_type())) {
        (DataType::Struct(ours), DataType::Struct(theirs)) => {
            ours.iter().zip(theirs).all(|(ours, theirs)| means_the_same(ours, theirs))
        }
        (DataType::Map(ours, _), DataType::Map(theirs, _)) => means_the_same(ours, theirs),
        (DataType::FixedSizeList(ours, size), DataType::FixedSizeList(theirs, their_size)) => {
            size == their_size && means_the_same(ours, theirs)
        }
        (DataType::FixedSizeList(..), _) => false,
        (DataType::Timestamp(ours, _), DataType::Timestamp(theirs, _)) => ours == theirs,
        (ours, theirs) => match (list_element(ours), list_element(theirs)) {
            (Some(ours), Some(theirs)) => means_the_same(ours, theirs),
            _ => {
                is_byte_array(ours) || (ours.is_decimal() && theirs.is_decimal()) || ours == theirs
            }
        },
    }
}

/// Readers make allowances for some writers, and the new file no longer names those.
fn has_faulty_pages(footer: &Footer) -> bool {
    let writer = footer.writer();
    writer.understates_chunk_size()
        || writer.compresses_every_v2_page()
        || writer.carries_delta_prefix_across_pages()
        || writer.writes_zero_crc()
        || writer.stores_bare_bytes()
}
