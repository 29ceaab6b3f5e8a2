//! The statistics that a copied chunk keeps.
//!
//! Readers doubt some statistics because of who wrote them. The new file names another writer, so
//! it may repeat only what they would have believed.

use lamella_file_metadata::{ColumnMetaData, ColumnOrder, Footer};
use lamella_page_header::Statistics;
use lamella_page_index::{ColumnIndex, Page};
use lamella_statistics::{ColumnTrust, SortOrder};

pub(super) struct StatisticsFilter {
    pub trust: ColumnTrust,
    /// `None` if the source's bounds would not be valid in the new file's column order.
    order: Option<SortOrder>,
    /// Whether NaN, which is a bound in the source's order, is none in the new file's.
    forbids_nan: bool,
    is_nullable: bool,
}

impl StatisticsFilter {
    /// For `column` of the source, whose order in the new file is `new_order`.
    pub fn new(source: &Footer, column: usize, new_order: ColumnOrder) -> Self {
        let leaf = source.schema().column(column);
        let was_total = source.column_order(column) == Some(ColumnOrder::Ieee754TotalOrder);
        let is_total = new_order == ColumnOrder::Ieee754TotalOrder;
        let order = SortOrder::of(leaf).filter(|&order| order != SortOrder::Int96);
        Self {
            trust: ColumnTrust::new(source, column),
            order: order.filter(|_| was_total || !is_total),
            forbids_nan: !is_total,
            is_nullable: leaf.max_definition() > 0,
        }
    }

    /// What may be repeated of the chunk's own statistics.
    pub fn of_chunk<'a>(&self, chunk: &ColumnMetaData<'a>) -> Option<Statistics<'a>> {
        let stated = chunk.statistics.as_ref()?;
        let values = chunk.num_values as u64;
        let [min_value, max_value] = self.bounds(chunk, stated).unwrap_or_default();
        Some(Statistics {
            min_value,
            max_value,
            is_min_value_exact: min_value.and(stated.is_min_value_exact),
            is_max_value_exact: max_value.and(stated.is_max_value_exact),
            null_count: self.trust.null_count(chunk, stated, values).map(|count| count as i64),
            nan_count: stated.nan_count,
            distinct_count: stated.distinct_count,
            ..Statistics::default()
        })
    }

    /// Whether all of `index`, which describes `pages` of `chunk`, may be repeated.
    pub fn accepts(
        &self,
        chunk: &ColumnMetaData<'_>,
        index: &ColumnIndex<'_>,
        pages: &[Page],
    ) -> bool {
        let Ok(entries) = index.pages(pages, self.is_nullable) else { return false };
        let is_believed = |(min, max)| {
            let stated =
                Statistics { min_value: Some(min), max_value: Some(max), ..Statistics::default() };
            self.bounds(chunk, &stated) == Some([Some(min), Some(max)])
        };
        self.trust.trusts_null_count(chunk)
            && entries.iter().filter_map(|page| page.bounds).all(is_believed)
    }

    fn bounds<'a>(
        &self,
        chunk: &ColumnMetaData<'_>,
        stated: &Statistics<'a>,
    ) -> Option<[Option<&'a [u8]>; 2]> {
        let order = self.order?;
        let bounds = self.trust.bounds(chunk, stated).ok()?;
        let has_nan = bounds.into_iter().flatten().any(|bound| order.is_nan(bound));
        (!(has_nan && self.forbids_nan)).then_some(bounds)
    }
}
