//! What a footer says of a whole file, for DataFusion's planner: counts, bounds and order.
//!
//! DataFusion answers `count`, `min` and `max` from exact statistics without reading a row. So only
//! what Lamella believes is passed on, and only what it can prove is called exact.

use std::cmp::Ordering;
use std::sync::Arc;

use datafusion::arrow::array::ArrayRef;
use datafusion::arrow::compute::SortOptions;
use datafusion::arrow::datatypes::{DataType, Field, Schema};
use datafusion::common::stats::Precision;
use datafusion::common::{ColumnStatistics, ScalarValue, Statistics};
use datafusion::physical_expr::expressions::Column;
use datafusion::physical_expr::{LexOrdering, PhysicalSortExpr};
use lamella::Footer;
use lamella::predicate::{ChunkStatistics, Leaf};

/// A file, and the types that its columns are decoded to.
pub(crate) struct FileSummary<'a> {
    pub(crate) footer: &'a Footer,
    pub(crate) stored_schema: &'a Schema,
}

/// What the footer says of one chunk of a top-level leaf.
struct ChunkSummary {
    rows: u64,
    statistics: ChunkStatistics,
    distinct_values: Option<i64>,
    uncompressed_bytes: i64,
}

impl FileSummary<'_> {
    /// The statistics of the columns of `table_schema`.
    pub(crate) fn statistics(&self, table_schema: &Schema) -> Statistics {
        let columns = table_schema.fields().iter().map(|field| self.column_statistics(field));
        Statistics {
            num_rows: Precision::Exact(self.footer.num_rows() as usize),
            total_byte_size: Precision::Absent,
            column_statistics: columns.collect(),
        }
    }

    fn column_statistics(&self, field: &Field) -> ColumnStatistics {
        let rows = self.footer.num_rows() as usize;
        let unknown = ColumnStatistics::new_unknown();
        if self.stored_schema.field_with_name(field.name()).is_err() {
            return unknown.with_null_count(Precision::Exact(rows));
        }
        let Some(chunks) = self.chunks(field.name()) else { return unknown };
        let nulls: Option<u64> = chunks.iter().map(|chunk| chunk.statistics.null_count).sum();
        let distinct = chunks.iter().filter_map(|chunk| chunk.distinct_values).max();
        let stored_bytes: i64 = chunks.iter().map(|chunk| chunk.uncompressed_bytes).sum();
        ColumnStatistics {
            null_count: nulls.map_or(Precision::Absent, |nulls| Precision::Exact(nulls as usize)),
            min_value: bound(&chunks, Ordering::Less, field.data_type()),
            max_value: bound(&chunks, Ordering::Greater, field.data_type()),
            distinct_count: distinct
                .map_or(Precision::Absent, |it| Precision::Inexact(it as usize)),
            byte_size: match field.data_type().primitive_width() {
                Some(width) => Precision::Exact(width * rows),
                None => Precision::Inexact(stored_bytes as usize),
            },
            ..unknown
        }
    }

    /// The order that the file declares, as far as it holds across its row groups.
    pub(crate) fn ordering(&self, table_schema: &Schema) -> Option<LexOrdering> {
        let groups = self.footer.row_groups().iter().enumerate();
        let mut declared = groups
            .filter(|(_, group)| group.num_rows > 0)
            .map(|(number, _)| self.footer.decode_row_group(number).ok()?.sorting_columns);
        let keys = declared.next()??;
        if !declared.all(|others| others.as_ref() == Some(&keys)) {
            return None;
        }

        let mut order = Vec::new();
        for key in &keys {
            let Some(column) = self.sort_column(key.column_idx, table_schema) else { break };
            let options = SortOptions { descending: key.descending, nulls_first: key.nulls_first };
            order.push((column, options));
        }
        let (first, options) = order.first()?;
        match self.boundaries(first.name(), options.descending)? {
            Boundaries::Distinct => {}
            // Rows that tie on the first key may be in any order of the later keys.
            Boundaries::Tied => order.truncate(1),
        }
        let keys =
            order.into_iter().map(|(it, options)| PhysicalSortExpr::new(Arc::new(it), options));
        LexOrdering::new(keys)
    }

    /// The table's column for a leaf, if it is a top-level field that sorts there as it does here.
    fn sort_column(&self, leaf: i32, table_schema: &Schema) -> Option<Column> {
        let schema = self.footer.schema();
        let leaf = usize::try_from(leaf).ok().filter(|&leaf| leaf < schema.num_columns())?;
        let [name] = schema.column(leaf).path()[..] else { return None };
        let (position, field) = table_schema.column_with_name(name)?;
        let stored = self.stored_schema.field_with_name(name).ok()?;
        (stored.data_type() == field.data_type()).then(|| Column::new(name, position))
    }

    /// A declared order is about each row group alone. `None` unless their bounds show that each
    /// starts where the one before ends.
    fn boundaries(&self, name: &str, descending: bool) -> Option<Boundaries> {
        let mut chunks = self.chunks(name)?;
        if descending {
            chunks.reverse();
        }
        let mut boundaries = Boundaries::Distinct;
        for pair in chunks.windows(2) {
            let low = &pair[0].statistics;
            let high = &pair[1].statistics;
            let is_bounded =
                |it: &ChunkStatistics| it.null_count == Some(0) && it.nan_count == Some(0);
            if !is_bounded(low) || !is_bounded(high) {
                return None;
            }
            match scalar(low.max.as_ref()?)?.partial_cmp(&scalar(high.min.as_ref()?)?)? {
                Ordering::Less => {}
                Ordering::Equal => boundaries = Boundaries::Tied,
                Ordering::Greater => return None,
            }
        }
        Some(boundaries)
    }

    /// The chunks that have rows, if `name` is a top-level leaf and all their entries can be read.
    fn chunks(&self, name: &str) -> Option<Vec<ChunkSummary>> {
        let data_type = self.stored_schema.field_with_name(name).ok()?.data_type();
        let field = self.footer.schema().root().children().find(|field| field.name() == name)?;
        let column = field.as_column().filter(|_| !data_type.is_nested())?.index();
        let leaf = Leaf::new(self.footer, column, data_type);
        let groups = self.footer.row_groups().iter().enumerate();
        groups
            .filter(|(_, group)| group.num_rows > 0)
            .map(|(number, group)| {
                let meta = self.footer.column_chunk(number, column).ok()?.meta_data?;
                Some(ChunkSummary {
                    rows: group.num_rows,
                    statistics: leaf.chunk_statistics(&meta),
                    distinct_values: meta.statistics.and_then(|it| it.distinct_count),
                    uncompressed_bytes: meta.total_uncompressed_size,
                })
            })
            .collect()
    }
}

/// How the last key of each row group compares with the first key of the next.
enum Boundaries {
    Distinct,
    Tied,
}

/// The least or the greatest value of `chunks`, as `side` says.
fn bound(chunks: &[ChunkSummary], side: Ordering, data_type: &DataType) -> Precision<ScalarValue> {
    let Some((value, is_exact)) = extreme(chunks, side) else { return Precision::Absent };
    let wanted = match data_type {
        DataType::Dictionary(_, entries) => entries,
        other => other,
    };
    // A cast to the table's type might put the values in another order.
    match value {
        _ if value.data_type() != *wanted => Precision::Absent,
        _ if is_exact => Precision::Exact(value),
        _ => Precision::Inexact(value),
    }
}

/// The furthest bound on `side`, and whether it is known to be a value.
fn extreme(chunks: &[ChunkSummary], side: Ordering) -> Option<(ScalarValue, bool)> {
    let mut furthest: Option<(ScalarValue, bool)> = None;
    let mut may_have_nan = false;
    for ChunkSummary { rows, statistics, .. } in chunks {
        if statistics.null_count == Some(*rows) {
            continue;
        }
        let (bound, is_exact) = match side {
            Ordering::Less => (&statistics.min, statistics.is_min_exact),
            _ => (&statistics.max, statistics.is_max_exact),
        };
        let bound = scalar(bound.as_ref()?)?;
        may_have_nan |= statistics.nan_count != Some(0);
        if furthest.as_ref().is_none_or(|(value, _)| bound.partial_cmp(value) == Some(side)) {
            furthest = Some((bound, is_exact));
        }
    }
    // Bounds leave NaN out, and DataFusion orders it beyond every number.
    furthest.map(|(value, is_exact)| (value, is_exact && !may_have_nan))
}

fn scalar(bound: &ArrayRef) -> Option<ScalarValue> {
    ScalarValue::try_from_array(bound, 0).ok()
}
