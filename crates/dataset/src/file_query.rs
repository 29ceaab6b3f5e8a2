//! What a scan of the table asks of one file, which may lack some of the columns.

use std::collections::HashSet;

use arrow_schema::Fields;
use lamella_arrow_mapping::unknown_names;
use lamella_file_reader::{ParquetFile, Scan};
use lamella_predicate::{Column, Filter};
use lamella_scan::{ColumnChoice, Result, ScanOptions};

/// `table` without the options that are about the table as a whole.
pub(crate) fn options_for_each_file(table: &ScanOptions) -> ScanOptions {
    let mut options = table.clone();
    options.filter = None;
    options.offset = 0;
    options.limit = None;
    if let Some(target) = options.target_schema.take() {
        options.type_hints.get_or_insert(target);
    }
    options
}

/// A scan of those of the chosen columns that `file` has, and the names of those that it lacks.
pub(crate) fn project(file: &ParquetFile, options: &ScanOptions) -> (Scan, Vec<String>) {
    let mut options = options.clone();
    let mut missing = Vec::new();
    if let ColumnChoice::Named(names) = &mut options.columns {
        let unknown: HashSet<_> =
            unknown_names(file.footer().schema(), names).into_iter().collect();
        for (position, name) in std::mem::take(names).into_iter().enumerate() {
            if unknown.contains(&position) { missing.push(name) } else { names.push(name) }
        }
    }
    (file.scan().with_options(options), missing)
}

/// The top-level fields of `file` whose names are among `names`, as a scan with `options` has them.
pub(crate) fn fields_named<'a>(
    file: &ParquetFile,
    options: &ScanOptions,
    names: impl IntoIterator<Item = &'a str>,
) -> Result<Fields> {
    let names: HashSet<_> = names.into_iter().collect();
    let fields = file.footer().schema().root().children();
    let named = fields.filter(|field| names.contains(field.name()));
    let leaves: Vec<_> = named.flat_map(|field| field.column_range()).collect();
    if leaves.is_empty() {
        return Ok(Fields::empty());
    }
    let mut options = options.clone();
    options.columns = ColumnChoice::Leaves(leaves);
    options.row_numbers = None;
    Ok(file.scan().with_options(options).schema()?.fields().clone())
}

/// The top-level fields of `file` that `filter` may mean.
pub(crate) fn tested_fields(
    file: &ParquetFile,
    options: &ScanOptions,
    filter: &Filter,
) -> Result<Fields> {
    let readings: Vec<_> = filter.columns().into_iter().flat_map(Column::readings).collect();
    let tops = readings.iter().filter_map(|column| column.path.first());
    fields_named(file, options, tops.map(String::as_str))
}

/// Whether `column` is not among `fields`.
pub(crate) fn is_missing(column: &Column, fields: &Fields) -> bool {
    matches!(column.resolve(fields), Err(lamella_predicate::Error::UnknownColumn { .. }))
}

/// The top-level fields that the chosen column `name` may mean, or lead into.
pub(crate) fn top_level_names(name: &str) -> impl Iterator<Item = &str> {
    let quoted = name.strip_prefix('"').and_then(|rest| rest.split('"').next());
    std::iter::once(name).chain(quoted.or(name.split('.').next()))
}

/// What `set` makes of `options`, by calling the methods of a [`Scan`].
pub(crate) fn set_through_scan(
    options: ScanOptions,
    set: impl FnOnce(Scan) -> Scan,
) -> ScanOptions {
    // A scan needs a file. This one has no columns and no row groups.
    const EMPTY_FILE: &[u8] =
        b"PAR1\x15\x02\x19\x1c\x48\x00\x15\x00\x00\x16\x00\x19\x0c\x00\x0e\x00\x00\x00PAR1";
    let file = ParquetFile::from_bytes(EMPTY_FILE).expect("the empty file is valid");
    set(file.scan().with_options(options)).options().clone()
}
