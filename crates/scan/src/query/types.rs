//! The Arrow types that a scan's options give to the file's columns.

use std::collections::BTreeSet;

use arrow_schema::Schema;
use lamella_arrow_mapping::{self as arrow_mapping, Mapping, StringLayout, from_footer_as};
use lamella_file_metadata::Footer;
use lamella_predicate::{Column, Filter};

use crate::error::Result;
use crate::file::FileInfo;
use crate::options::ScanOptions;

/// The Arrow fields of these `leaves`, or of all, as the scan returns them.
pub(super) fn map_leaves(
    file: &FileInfo,
    leaves: Option<&[usize]>,
    options: &ScanOptions,
) -> Result<Mapping> {
    let types = mapping_options(options);
    Ok(from_footer_as(file.footer(), leaves, &types, &file.int96_units(), hints(options))?)
}

/// The Arrow fields of these `leaves`, or of all, as a filter is bound to them.
///
/// A filter means the same in any layout, but not every layout marks a geography as one.
pub(super) fn map_leaves_for_filter(
    file: &FileInfo,
    leaves: Option<&[usize]>,
    options: &ScanOptions,
) -> Result<Mapping> {
    let types = arrow_mapping::Options { strings: StringLayout::View, ..mapping_options(options) };
    Ok(from_footer_as(file.footer(), leaves, &types, &file.int96_units(), hints(options))?)
}

pub(super) fn mapping_options(options: &ScanOptions) -> arrow_mapping::Options {
    arrow_mapping::Options {
        strings: options.strings,
        int96: options.int96_unit,
        ..Default::default()
    }
}

/// The schema whose types the scan prefers to the file's own.
fn hints(options: &ScanOptions) -> Option<&Schema> {
    options.target_schema.as_deref().or(options.type_hints.as_deref())
}

/// The leaves of the top-level fields that `filter` may mean.
pub(super) fn filter_leaves(footer: &Footer, filter: &Filter) -> Vec<usize> {
    let readings = filter.columns().into_iter().flat_map(Column::readings);
    let names: Vec<_> = readings.filter_map(|column| column.path.into_iter().next()).collect();
    leaves_named(footer, &names)
}

/// The leaves of those top-level fields that have one of `names`, in file order.
pub(super) fn leaves_named<'a>(
    footer: &Footer,
    names: impl IntoIterator<Item = &'a String>,
) -> Vec<usize> {
    let names: BTreeSet<_> = names.into_iter().map(String::as_str).collect();
    let fields = footer.schema().root().children();
    let named = fields.filter(|field| names.contains(field.name()));
    named.flat_map(|field| field.column_range()).collect()
}
