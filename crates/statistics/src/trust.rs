//! From what a file states of a column to what can be relied on.

use std::cmp::Ordering;

use lamella_file_metadata::{ColumnMetaData, ColumnOrder, Footer};
use lamella_page_header::{Encoding, Statistics};
use lamella_schema::{Column, PhysicalType};

use crate::doubt::Doubt;
use crate::order::SortOrder;
use crate::writers::{self, ChunkKind, Claim};

/// A lower and an upper bound, as PLAIN bytes. A bound that is absent does not limit.
type Bounds<'a> = [Option<&'a [u8]>; 2];

/// The lower and upper bound that `stated` gives, right or wrong: `min_value` and `max_value` if it
/// has either, and otherwise the deprecated `min` and `max`.
pub fn stated_bounds<'a>(stated: &Statistics<'a>) -> Bounds<'a> {
    match [stated.min_value, stated.max_value] {
        [None, None] => [stated.min, stated.max],
        bounds => bounds,
    }
}

/// Decides which statistics of one leaf column of one file can be believed.
///
/// Its methods take a chunk of that column, and statistics of the chunk or of one of its pages.
#[derive(Debug, Clone)]
pub struct ColumnTrust {
    /// `None` if the column has no bounds to go by.
    order: Option<SortOrder>,
    /// The order of `min_value` and `max_value`. `None` if the file leaves it unknown.
    column_order: Option<ColumnOrder>,
    /// The length of every value, if they all have one.
    width: Option<usize>,
    is_nullable: bool,
    wrong_without_dictionary: Vec<Claim>,
    wrong_with_dictionary: Vec<Claim>,
}

impl ColumnTrust {
    /// For the leaf numbered `column`, in the order of its Parquet type.
    pub fn new(footer: &Footer, column: usize) -> Self {
        Self::with_order(footer, column, SortOrder::of(footer.schema().column(column)))
    }

    /// For a leaf whose order the caller knows better. A stored Arrow schema can say, for example,
    /// that a bare `INT32` is unsigned.
    pub fn with_order(footer: &Footer, column: usize, order: Option<SortOrder>) -> Self {
        let leaf = footer.schema().column(column);
        let writer = footer.writer();
        let width = width_of(leaf);
        let stated_order = footer.column_order(column);

        // Old writers compared the raw bytes of INT96, so only its own order vouches for its bounds.
        let is_vouched_for = stated_order == Some(ColumnOrder::Int96TimestampOrder);
        let order = order.filter(|&order| order != SortOrder::Int96 || is_vouched_for);
        let column_order = match (order, stated_order) {
            (Some(SortOrder::Int96), _) => stated_order,
            (Some(SortOrder::Float), Some(ColumnOrder::Ieee754TotalOrder)) => stated_order,
            (_, Some(ColumnOrder::TypeOrder)) => stated_order,
            (Some(order), None)
                if sorts_as_signed(order, width) || writers::orders_without_saying(writer) =>
            {
                Some(ColumnOrder::TypeOrder)
            }
            _ => None,
        };
        let wrong_claims = |has_dictionary| {
            let order = order.or(Some(SortOrder::of_storage(leaf)));
            let kind = ChunkKind { order, physical_type: leaf.physical_type(), has_dictionary };
            writers::wrong_claims(writer, kind)
        };
        Self {
            order,
            column_order,
            width,
            is_nullable: leaf.max_definition() > 0,
            wrong_without_dictionary: wrong_claims(false),
            wrong_with_dictionary: wrong_claims(true),
        }
    }

    /// The lower and upper bound in `stated`, or why they are not to be believed.
    ///
    /// The bounds of floats leave out NaN. Both are NaN only if every value is.
    pub fn bounds<'a>(
        &self,
        chunk: &ColumnMetaData,
        stated: &Statistics<'a>,
    ) -> Result<Bounds<'a>, Doubt> {
        let order = self.order.ok_or(Doubt::Unordered)?;
        let (column_order, [min, mut max]) = self.bounds_in_known_order(order, chunk, stated)?;
        if self.distrusts(chunk, Claim::Bounds) {
            return Err(Doubt::Writer);
        }
        if max.is_some_and(|max| max.len() == 16) && self.distrusts(chunk, Claim::ShortMaximum) {
            max = None;
        }
        if !self.are_possible(order, column_order, [min, max]) {
            return Err(Doubt::Impossible);
        }
        Ok([min, max])
    }

    /// How many of the `values` entries that `stated` describes are null, if that is certain.
    pub fn null_count(
        &self,
        chunk: &ColumnMetaData,
        stated: &Statistics,
        values: u64,
    ) -> Option<u64> {
        if !self.is_nullable {
            return Some(0);
        }
        let nulls = possible_count(stated.null_count, values)?;
        let contradicts_bounds = nulls == values && stated_bounds(stated) != [None, None];
        (self.trusts_null_count(chunk) && !contradicts_bounds).then_some(nulls)
    }

    /// How many of the `values` entries that `stated` describes are NaN, if that is certain.
    pub fn nan_count(&self, stated: &Statistics, values: u64) -> Option<u64> {
        match self.order {
            Some(SortOrder::Float) | None => possible_count(stated.nan_count, values),
            Some(_) => Some(0),
        }
    }

    /// Whether the writer of `chunk` is known to count nulls rightly.
    pub fn trusts_null_count(&self, chunk: &ColumnMetaData) -> bool {
        !self.distrusts(chunk, Claim::NullCount)
    }

    /// Whether the writer of `chunk` is known to put every value in its Bloom filter.
    pub fn trusts_bloom_filter(&self, chunk: &ColumnMetaData) -> bool {
        !self.distrusts(chunk, Claim::BloomFilter)
    }

    /// Chooses between the current pair of bounds and the deprecated one.
    fn bounds_in_known_order<'a>(
        &self,
        order: SortOrder,
        chunk: &ColumnMetaData,
        stated: &Statistics<'a>,
    ) -> Result<(ColumnOrder, Bounds<'a>), Doubt> {
        let has_current = stated.min_value.is_some() || stated.max_value.is_some();
        let has_deprecated = stated.min.is_some() || stated.max.is_some();
        if has_current && let Some(column_order) = self.column_order {
            return Ok((column_order, [stated.min_value, stated.max_value]));
        }
        // A single value is its own bound in any order.
        if has_deprecated && (sorts_as_signed(order, self.width) || stated.min == stated.max) {
            if self.distrusts(chunk, Claim::DeprecatedBounds) {
                return Err(Doubt::Writer);
            }
            return Ok((ColumnOrder::TypeOrder, [stated.min, stated.max]));
        }
        Err(match (has_current, has_deprecated) {
            (true, _) => Doubt::UnknownOrder,
            (false, true) => Doubt::Deprecated,
            (false, false) => Doubt::Absent,
        })
    }

    fn are_possible(&self, order: SortOrder, column_order: ColumnOrder, bounds: Bounds) -> bool {
        let is_value = |bound: &[u8]| {
            // Bounds of bytes may be cut short, even where the values have a fixed length.
            let fits = order == SortOrder::Bytes || self.width.is_none_or(|it| it == bound.len());
            fits && order.is_in_range(bound)
        };
        if !bounds.into_iter().flatten().all(is_value) {
            return false;
        }
        let nans = bounds.into_iter().flatten().filter(|bound| order.is_nan(bound)).count();
        if nans > 0 {
            return nans == 2 && column_order == ColumnOrder::Ieee754TotalOrder;
        }
        match bounds {
            [Some(min), Some(max)] => order.compare(min, max) != Some(Ordering::Greater),
            _ => true,
        }
    }

    fn distrusts(&self, chunk: &ColumnMetaData, claim: Claim) -> bool {
        let has_dictionary = chunk.encodings.contains(&Encoding::RleDictionary)
            || chunk.encodings.contains(&Encoding::PlainDictionary);
        if has_dictionary {
            self.wrong_with_dictionary.contains(&claim)
        } else {
            self.wrong_without_dictionary.contains(&claim)
        }
    }
}

/// Whether the deprecated bounds, which were compared as signed, are in `order` too.
fn sorts_as_signed(order: SortOrder, width: Option<usize>) -> bool {
    match order {
        SortOrder::Boolean | SortOrder::Integer { signed: true, .. } => true,
        // A FLOAT16 is a byte array, and was compared as one.
        SortOrder::Float => width != Some(2),
        _ => false,
    }
}

fn width_of(column: Column<'_>) -> Option<usize> {
    match column.physical_type() {
        PhysicalType::Boolean => Some(1),
        PhysicalType::Int32 | PhysicalType::Float => Some(4),
        PhysicalType::Int64 | PhysicalType::Double => Some(8),
        PhysicalType::Int96 => Some(12),
        PhysicalType::FixedLenByteArray => Some(column.type_length()),
        _ => None,
    }
}

fn possible_count(stated: Option<i64>, values: u64) -> Option<u64> {
    u64::try_from(stated?).ok().filter(|&count| count <= values)
}
