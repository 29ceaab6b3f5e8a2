//! Finding the unit of the INT96 columns that a scan reads.

use std::sync::Arc;

use lamella_arrow_mapping::int96_columns_of_unknown_unit;
use lamella_column_reader::ErrorKind as ColumnError;

use super::output::chosen_leaves;
use super::types::{filter_leaves, leaves_named, mapping_options};
use crate::error::{ErrorKind, Result};
use crate::file::FileInfo;
use crate::options::ScanOptions;
use crate::progress::MeteredSource;
use crate::source::Source;

/// Looks at the values of each INT96 column that a scan with `options` reads, and whose unit neither
/// they nor the footer give. Later plans of `file` read it in the finest unit that holds them all.
///
/// Without this, such a column is read as nanoseconds, and a date beyond 2262 is an error.
pub fn find_int96_units(
    file: &FileInfo,
    options: &ScanOptions,
    source: &Arc<dyn Source>,
) -> Result<()> {
    let footer = file.footer();
    let mut columns = int96_columns_of_unknown_unit(footer, None, &mapping_options(options))?;
    if columns.is_empty() {
        return Ok(());
    }
    if let Ok(Some(mut read)) = chosen_leaves(footer, options) {
        read.extend(options.filter.iter().flat_map(|filter| filter_leaves(footer, filter)));
        for predicate in &options.host_predicates {
            read.extend(leaves_named(footer, &predicate.columns()));
        }
        columns.retain(|column| read.contains(column));
    }
    let bytes =
        MeteredSource { file: file.clone(), source: source.clone(), counters: Arc::default() };
    let mut input = file.page_input(Arc::new(bytes));
    input.verify_checksums = options.verify_checksums;
    for column in columns {
        let Err(error) = file.find_int96_unit(column, &mut input) else { continue };
        // Damage or a missing key is left for the scan, which meets it after the rows before it.
        if matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::Column(ColumnError::OutOfMemory(_)))
        {
            return Err(error);
        }
    }
    Ok(())
}
