//! One column's statistics and Bloom filters, in the terms in which its values are read.

use arrow_array::ArrayRef;
use arrow_schema::DataType;
use lamella_file_metadata::{ColumnMetaData, Footer, OldCalendar};
use lamella_page_header::Statistics;
use lamella_page_index::PageBounds;
use lamella_statistics::{ColumnTrust, Doubt, SortOrder};
use lamella_value_text::calendar::{DAY, SECOND, nanoseconds};

use super::arrays::{one_row, text_or_binary};
use super::storage::Storage;
use super::summary::Summary;
use crate::condition::{Condition, ValueTest};
use crate::geospatial::BoundingBox;
use crate::key::{Key, value_type};

/// A Bloom filter nearly always admits one of more values than this, and asking takes longer than
/// reading the column.
const MAX_PROBES: usize = 10_000;

/// A leaf column of one file, as an Arrow type.
#[derive(Debug, Clone)]
pub struct Leaf {
    data_type: DataType,
    storage: Option<Storage>,
    trust: ColumnTrust,
    /// For a column in the old calendar: values below this key change as they are read, and stay
    /// below it. So the file's bounds and Bloom filters say nothing more of them.
    rebased_below: Option<Key>,
}

/// What can be believed of a column chunk, as Arrow values.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ChunkStatistics {
    /// One row that is not above any value. For a dictionary it has the type of the entries.
    pub min: Option<ArrayRef>,
    /// One row that is not below any value. The bounds of floats leave out NaN.
    pub max: Option<ArrayRef>,
    /// Whether `min` is known to be one of the values.
    pub is_min_exact: bool,
    /// Whether `max` is known to be one of the values.
    pub is_max_exact: bool,
    /// How many entries are null. In a nested column, null parents and empty lists count too.
    pub null_count: Option<u64>,
    /// How many values are NaN. It is 0 for a type that has none.
    pub nan_count: Option<u64>,
    /// Why the file's bounds are not believed, if they are not.
    pub doubt: Option<Doubt>,
}

impl Leaf {
    /// The leaf numbered `column`, whose values are read as `data_type`.
    pub fn new(footer: &Footer, column: usize, data_type: &DataType) -> Self {
        let leaf = footer.schema().column(column);
        let data_type = value_type(data_type);
        let storage = Storage::of(leaf, data_type);
        let order = SortOrder::of(leaf).and(storage).map(|storage| storage.order);
        Self {
            data_type: data_type.clone(),
            storage,
            trust: ColumnTrust::with_order(footer, column, order),
            rebased_below: first_unmoved(data_type).filter(|_| footer.uses_old_calendar(column)),
        }
    }

    /// What can be believed of the stored statistics.
    pub fn trust(&self) -> &ColumnTrust {
        &self.trust
    }

    /// The order of the stored values as they are read. A stored Arrow schema can make it differ
    /// from that of the Parquet type.
    pub fn sort_order(&self) -> Option<SortOrder> {
        self.storage.map(|storage| storage.order)
    }

    /// What is certain of a column chunk of `values` values, nulls included.
    pub fn chunk(&self, chunk: &ColumnMetaData, values: u64) -> Summary {
        let mut summary = self.summarise(chunk, &chunk.statistics.unwrap_or_default(), values);
        if let Some(geospatial) = &chunk.geospatial_statistics
            && let Some(stated) = geospatial.bbox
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

    /// The bounds and counts of `chunk` that can be believed, for a query engine or a report.
    pub fn chunk_statistics(&self, chunk: &ColumnMetaData) -> ChunkStatistics {
        let stated = chunk.statistics.unwrap_or_default();
        let values = u64::try_from(chunk.num_values).unwrap_or(0);
        let bounds = self.trust.bounds(chunk, &stated);
        let [min, max] = bounds.unwrap_or_default();
        let (min, is_min_exact) = self.bound_as_read(min, stated.is_min_value_exact, true).unzip();
        let (max, is_max_exact) = self.bound_as_read(max, stated.is_max_value_exact, false).unzip();
        ChunkStatistics {
            min,
            max,
            is_min_exact: is_min_exact.unwrap_or(false),
            is_max_exact: is_max_exact.unwrap_or(false),
            null_count: self.trust.null_count(chunk, &stated, values),
            nan_count: self.trust.nan_count(&stated, values),
            doubt: bounds.err(),
        }
    }

    /// The lower and upper bound in `stated`, each as [`scalar`](Self::scalar) gives it, or why they
    /// are not to be believed. `stated` is of `chunk` or of one of its pages.
    pub fn bounds(
        &self,
        chunk: &ColumnMetaData,
        stated: &Statistics,
    ) -> Result<[Option<ArrayRef>; 2], Doubt> {
        Ok(self.trust.bounds(chunk, stated)?.map(|bound| self.scalar(bound?)))
    }

    /// Any PLAIN value of this column, such as a bound, as a one-row array. It is the stored value,
    /// even in the old calendar. Bytes that do not fit the column's type come as `Binary`.
    pub fn scalar(&self, plain: &[u8]) -> Option<ArrayRef> {
        let storage = self.storage?;
        let fits_fixed = self.data_type == DataType::FixedSizeBinary(plain.len() as i32);
        if storage.order == SortOrder::Bytes && !fits_fixed {
            return Some(text_or_binary(plain, &self.data_type));
        }
        one_row(storage, plain, &self.data_type)
    }

    /// Hashes of which a Bloom filter of `chunk` holds at least one, if any value in it passes.
    pub fn probes(&self, chunk: &ColumnMetaData, condition: &Condition) -> Result<Vec<u64>, Doubt> {
        let values = self.probe_bytes(chunk, condition)?;
        Ok(values.iter().map(|plain| lamella_bloom_filter::hash(plain)).collect())
    }

    /// The PLAIN values whose hashes [`probes`](Self::probes) gives.
    pub fn probe_bytes(
        &self,
        chunk: &ColumnMetaData,
        condition: &Condition,
    ) -> Result<Vec<Vec<u8>>, Doubt> {
        let set = match &condition.test {
            ValueTest::In(set) if !condition.keeps_nulls => set,
            _ => return Err(Doubt::NotEquality),
        };
        if set.edges.len() > 2 * MAX_PROBES {
            return Err(Doubt::TooManyValues);
        }
        let members = set.members().ok_or(Doubt::NotEquality)?;
        if !self.trust.trusts_bloom_filter(chunk) {
            return Err(Doubt::Writer);
        }
        let mut values = Vec::with_capacity(members.len());
        for member in &members {
            let storage = self.storage.filter(|_| !self.is_rebased(member));
            let forms = storage.and_then(|storage| storage.plain_forms(member));
            values.extend(forms.ok_or(Doubt::ManyForms)?);
        }
        Ok(values)
    }

    /// Whether the writer of `chunk` is known to count nulls rightly.
    pub fn trusts_null_count(&self, chunk: &ColumnMetaData) -> bool {
        self.trust.trusts_null_count(chunk)
    }

    /// Whether the writer of `chunk` is known to put every value in its Bloom filter.
    pub fn trusts_bloom_filter(&self, chunk: &ColumnMetaData) -> bool {
        self.trust.trusts_bloom_filter(chunk)
    }

    fn is_rebased(&self, key: &Key) -> bool {
        self.rebased_below.as_ref().is_some_and(|first_unmoved| key < first_unmoved)
    }

    /// A believed bound in the column's type, and whether it is one of the values.
    fn bound_as_read(
        &self,
        plain: Option<&[u8]>,
        is_said_exact: Option<bool>,
        is_lower: bool,
    ) -> Option<(ArrayRef, bool)> {
        let storage = self.storage?;
        let mut plain = plain?.to_vec();
        let key = storage.key(&plain)?;
        if self.is_rebased(&key) || storage.order.is_nan(&plain) {
            return None;
        }
        // Writers shorten only text and bytes without saying so.
        let mut is_exact = is_said_exact.unwrap_or(storage.order != SortOrder::Bytes);
        if storage.float.is_some() && key == Key::from(0) {
            // Writers lose the sign of a zero, so the bound must admit both zeros.
            *plain.last_mut()? = if is_lower { 0x80 } else { 0 };
            is_exact = false;
        }
        Some((one_row(storage, &plain, &self.data_type)?, is_exact))
    }

    fn summarise(&self, chunk: &ColumnMetaData, stated: &Statistics, values: u64) -> Summary {
        let nulls = self.trust.null_count(chunk, stated, values);
        let nan = self.storage.and_then(|storage| Some(Key::from(storage.float?.nan())));
        let nans = self.trust.nan_count(stated, values).filter(|_| nan.is_some());
        let bounds = self.trust.bounds(chunk, stated);
        let [min, max] = bounds.unwrap_or_default().map(|bound| self.storage?.key(bound?));

        let all_are_nan = nan.is_some() && max == nan;
        let counted = nulls.unwrap_or(0).checked_add(nans.unwrap_or(0));
        let all_are_counted = min.is_none() && counted == Some(values);
        let may_hold_nan = all_are_nan || (nans != Some(0) && nulls != Some(values));
        Summary {
            may_hold_nulls: nulls != Some(0),
            may_hold_values: !all_are_nan && !all_are_counted,
            nan: nan.filter(|_| may_hold_nan),
            min: min.filter(|min| !self.is_rebased(min)),
            max: match max {
                Some(max) if self.is_rebased(&max) => self.rebased_below.clone(),
                max => max,
            },
            area: None,
            doubt: bounds.err(),
        }
    }
}

/// The key from which values of `data_type` are the same in both calendars, and which no earlier
/// value reaches by being rebased.
fn first_unmoved(data_type: &DataType) -> Option<Key> {
    // A timestamp can move by the difference between two offsets from UTC, which is under two days.
    let moment = OldCalendar::FIRST_UNMOVED_SECOND * SECOND + 2 * DAY;
    match data_type {
        DataType::Date32 => Some(i64::from(OldCalendar::FIRST_UNMOVED_DAY).into()),
        DataType::Timestamp(unit, _) => Some((moment / nanoseconds(*unit)).into()),
        _ => None,
    }
}
