//! One column's statistics and Bloom filters, read with the care that its file calls for.

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use lamella_file_metadata::{ColumnMetaData, ColumnOrder, Footer};
use lamella_page_header::{Encoding, Statistics};
use lamella_page_index::PageBounds;
use lamella_schema::LogicalType;

use super::storage::Storage;
use super::writers::{self, Claim};
use super::{Doubt, Summary};
use crate::condition::Values;
use crate::key::{Key, value_type};
use crate::{BoundingBox, Condition};

/// A leaf column of one file, as an Arrow type.
#[derive(Debug, Clone)]
pub struct Leaf {
    data_type: DataType,
    storage: Option<Storage>,
    /// The order of `min_value` and `max_value`, if it is one to go by.
    order: Result<ColumnOrder, Doubt>,
    nullable: bool,
    /// For a chunk without a dictionary, and for one with.
    distrusted: [Vec<Claim>; 2],
}

impl Leaf {
    /// The leaf numbered `column`, whose values are read as `data_type`.
    pub fn new(footer: &Footer, column: usize, data_type: &DataType) -> Self {
        use ColumnOrder::{Ieee754TotalOrder, Int96TimestampOrder, TypeOrder};
        use LogicalType::*;
        let leaf = footer.schema().column(column);
        let writer = footer.writer();
        let data_type = value_type(data_type);
        let storage = Storage::of(leaf, data_type);
        let unordered = leaf.has_unknown_annotation()
            || matches!(
                leaf.logical_type(),
                Some(Interval | Geometry(_) | Geography(_) | Unknown(_))
            );
        let order = match (storage.filter(|_| !unordered), footer.column_order(column)) {
            (None, _) => Err(Doubt::Unordered),
            (Some(Storage::Int96 { .. }), Some(Int96TimestampOrder)) => Ok(Int96TimestampOrder),
            (Some(Storage::Int96 { .. }), _) => Err(Doubt::Unordered),
            (Some(Storage::Float { .. }), Some(Ieee754TotalOrder)) => Ok(Ieee754TotalOrder),
            (_, Some(TypeOrder)) => Ok(TypeOrder),
            (Some(storage), None)
                if storage.sorts_as_signed() || writers::orders_without_saying(writer) =>
            {
                Ok(TypeOrder)
            }
            _ => Err(Doubt::UnknownOrder),
        };
        let distrusted =
            [false, true].map(|dictionary| writers::distrusted(writer, storage, dictionary));
        Self {
            data_type: data_type.clone(),
            storage,
            order,
            nullable: leaf.max_definition() > 0,
            distrusted,
        }
    }

    /// What is certain of a column chunk of `values` values, nulls included.
    pub fn chunk(&self, chunk: &ColumnMetaData, values: u64) -> Summary {
        let mut summary = self.summarise(chunk, &chunk.statistics.unwrap_or_default(), values);
        if let Some(stated) =
            chunk.geospatial_statistics.as_ref().and_then(|statistics| statistics.bbox)
        {
            let area = BoundingBox {
                xmin: stated.xmin,
                ymin: stated.ymin,
                xmax: stated.xmax,
                ymax: stated.ymax,
            };
            summary.area = area.is_valid().then_some(area);
            summary.doubt = summary.area.is_none().then_some(Doubt::Impossible);
        }
        summary
    }

    /// What is certain of a page of `chunk`, by its entry in the column index.
    pub fn page(&self, chunk: &ColumnMetaData, page: &PageBounds, values: u64) -> Summary {
        let (min_value, max_value) = page.bounds.unzip();
        let null_count = if page.bounds.is_some() { page.null_count } else { Some(values as i64) };
        let stated = Statistics {
            min_value,
            max_value,
            null_count,
            nan_count: page.nan_count,
            ..Default::default()
        };
        self.summarise(chunk, &stated, values)
    }

    /// The lower and upper bound in `stated`, each as a one-row array, or why they are not to be
    /// believed. `stated` is of `chunk` or of one of its pages. Float bounds leave out NaN.
    pub fn bounds(
        &self,
        chunk: &ColumnMetaData,
        stated: &Statistics,
    ) -> Result<[Option<ArrayRef>; 2], Doubt> {
        Ok(self.checked_bounds(chunk, stated)?.map(|bound| self.scalar(bound?.0)))
    }

    /// Any PLAIN value of this column, such as a bound, as a one-row array.
    pub fn scalar(&self, plain: &[u8]) -> Option<ArrayRef> {
        self.storage?.scalar(plain, &self.data_type)
    }

    /// Hashes of which a Bloom filter of `chunk` holds at least one, if any value in it passes.
    pub fn probes(&self, chunk: &ColumnMetaData, condition: &Condition) -> Result<Vec<u64>, Doubt> {
        let Values::In(set) = &condition.values else { return Err(Doubt::NotEquality) };
        let members = set.members().filter(|_| !condition.nulls).ok_or(Doubt::NotEquality)?;
        if self.distrusts(chunk, Claim::BloomFilter) {
            return Err(Doubt::Writer);
        }
        let forms = members.iter().map(|key| self.storage?.forms(key));
        let forms = forms.collect::<Option<Vec<_>>>().ok_or(Doubt::ManyForms)?;
        Ok(forms.iter().flatten().map(|plain| lamella_bloom_filter::hash(plain)).collect())
    }

    /// Whether the writer of `chunk` is taken at its word on null counts.
    pub fn trusts_null_count(&self, chunk: &ColumnMetaData) -> bool {
        !self.distrusts(chunk, Claim::NullCount)
    }

    /// Whether the writer of `chunk` is known to put every value in its Bloom filter.
    pub fn trusts_bloom_filter(&self, chunk: &ColumnMetaData) -> bool {
        !self.distrusts(chunk, Claim::BloomFilter)
    }

    fn distrusts(&self, chunk: &ColumnMetaData, claim: Claim) -> bool {
        let indexed = |encoding: &Encoding| {
            matches!(encoding, Encoding::PlainDictionary | Encoding::RleDictionary)
        };
        self.distrusted[usize::from(chunk.encodings.iter().any(indexed))].contains(&claim)
    }

    fn nan(&self) -> Option<Key> {
        if let Some(Storage::Float { format, .. }) = self.storage {
            Some(format.nan().into())
        } else {
            None
        }
    }

    fn summarise(&self, chunk: &ColumnMetaData, stated: &Statistics, values: u64) -> Summary {
        let count = |stated: Option<i64>| {
            stated.and_then(|n| u64::try_from(n).ok()).filter(|n| *n <= values)
        };
        let has_bounds = [stated.min_value, stated.max_value, stated.min, stated.max]
            .iter()
            .any(Option::is_some);
        let believable = |nulls: &u64| {
            !(self.distrusts(chunk, Claim::NullCount) || *nulls == values && has_bounds)
        };
        let nulls =
            if self.nullable { count(stated.null_count).filter(believable) } else { Some(0) };
        let nans = count(stated.nan_count).filter(|_| self.nan().is_some());

        let bounds = self.checked_bounds(chunk, stated);
        let doubt = bounds.as_ref().err().copied();
        let [min, max] = bounds.unwrap_or_default().map(|bound| Some(bound?.1));
        let nan_bound = self.nan().is_some() && max == self.nan();
        let only_nan = nan_bound && min == max;
        let none_left =
            min.is_none() && nulls.unwrap_or(0).checked_add(nans.unwrap_or(0)) == Some(values);
        Summary {
            may_hold_nulls: nulls != Some(0),
            may_hold_values: !only_nan && !none_left,
            nan: self.nan().filter(|_| nan_bound || (nans != Some(0) && nulls != Some(values))),
            min,
            max,
            area: None,
            doubt,
        }
    }

    fn checked_bounds<'a>(
        &self,
        chunk: &ColumnMetaData,
        stated: &Statistics<'a>,
    ) -> Result<[Bound<'a>; 2], Doubt> {
        let new = [stated.min_value, stated.max_value];
        let old = [stated.min, stated.max];
        let storage =
            self.storage.filter(|_| self.order != Err(Doubt::Unordered)).ok_or(Doubt::Unordered)?;
        let (order, [min, mut max]) = match self.order {
            _ if new == [None; 2] && old == [None; 2] => return Err(Doubt::Absent),
            Ok(order) if new != [None; 2] => (order, new),
            // A single value is its own bound in any order.
            _ if old != [None; 2] && (storage.sorts_as_signed() || old[0] == old[1]) => {
                (ColumnOrder::TypeOrder, old)
            }
            Err(doubt) if new != [None; 2] => return Err(doubt),
            _ => return Err(Doubt::Deprecated),
        };
        if self.distrusts(chunk, Claim::Bounds) {
            return Err(Doubt::Writer);
        }
        max.take_if(|max| max.len() == 16 && self.distrusts(chunk, Claim::ShortMaximum));

        let decode = |bound: Option<&'a [u8]>| {
            bound.map(|plain| Ok((plain, storage.key(plain).ok_or(Doubt::Impossible)?))).transpose()
        };
        let bounds = [decode(min)?, decode(max)?];
        let keys = bounds.each_ref().map(|bound| bound.as_ref().map(|(_, key)| key));
        let nan = self.nan();
        let nans = keys.iter().filter(|key| key.is_some() && **key == nan.as_ref()).count();
        let all_nan = nans == 2 && order == ColumnOrder::Ieee754TotalOrder;
        let reversed = matches!(keys, [Some(min), Some(max)] if min > max);
        if reversed || (nans > 0 && !all_nan) { Err(Doubt::Impossible) } else { Ok(bounds) }
    }
}

/// A bound's bytes and its key. An absent bound does not limit.
type Bound<'a> = Option<(&'a [u8], Key)>;
