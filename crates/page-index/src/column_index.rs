//! What each data page holds.

use std::cmp::Ordering;

use crate::{Error, Page};

lamella_thrift_compact::thrift_enum! {
    /// Whether both the minima and the maxima are sorted. Sorted pages may still overlap.
    #[derive(Default)]
    pub enum BoundaryOrder {
        /// The pages are in no order.
        #[default]
        0: Unordered as "UNORDERED",
        /// No bound is below that of the page before.
        1: Ascending as "ASCENDING",
        /// No bound is above that of the page before.
        2: Descending as "DESCENDING",
    }
}

lamella_thrift_compact::thrift_struct! {
    /// Statistics for the pages that the offset index lists, a list for each kind.
    #[derive(Default)]
    pub struct ColumnIndex<'a> {
        /// True for a page of nulls alone, whose bounds are empty placeholders.
        1: required null_pages: Vec<bool>,
        /// Lower bounds as PLAIN values, byte arrays without their length.
        2: required min_values: Vec<&'a [u8]>,
        3: required max_values: Vec<&'a [u8]>,
        4: required boundary_order: BoundaryOrder,
        5: optional null_counts: Vec<i64>,
        /// For each page in turn, how often each level occurs.
        6: optional repetition_level_histograms: Vec<i64>,
        7: optional definition_level_histograms: Vec<i64>,
        8: optional nan_counts: Vec<i64>,
    }
}

/// One page's entries in a [`ColumnIndex`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PageBounds<'a> {
    /// The lower and the upper bound; `None` if the page holds only nulls.
    pub bounds: Option<(&'a [u8], &'a [u8])>,
    /// Absent does not mean zero.
    pub null_count: Option<i64>,
    /// Absent does not mean zero.
    pub nan_count: Option<i64>,
}

impl<'a> ColumnIndex<'a> {
    /// The index of `pages`, whose bounds sort by `order`. A count is kept if every page has it.
    pub fn new(pages: &[PageBounds<'a>], order: impl Fn(&[u8], &[u8]) -> Ordering) -> Self {
        let bounds = || pages.iter().filter_map(|page| page.bounds);
        // Whether neither bound of any page compares with that of the next page as `forbidden`.
        let never = |forbidden| {
            bounds().is_sorted_by(|(min, max), (next_min, next_max)| {
                order(min, next_min) != forbidden && order(max, next_max) != forbidden
            })
        };
        let boundary_order = if never(Ordering::Greater) {
            BoundaryOrder::Ascending
        } else if never(Ordering::Less) {
            BoundaryOrder::Descending
        } else {
            BoundaryOrder::Unordered
        };
        let (min_values, max_values) =
            pages.iter().map(|page| page.bounds.unwrap_or_default()).unzip();
        Self {
            null_pages: pages.iter().map(|page| page.bounds.is_none()).collect(),
            min_values,
            max_values,
            boundary_order,
            null_counts: pages.iter().map(|page| page.null_count).collect(),
            nan_counts: pages.iter().map(|page| page.nan_count).collect(),
            ..Self::default()
        }
    }

    /// The entries for `pages`, unless they cannot be true of them.
    pub fn pages(&self, pages: &[Page], nullable: bool) -> Result<Vec<PageBounds<'a>>, Error> {
        let counts = [&self.null_counts, &self.nan_counts].into_iter().flatten().map(Vec::len);
        let mut lengths =
            counts.chain([self.null_pages.len(), self.min_values.len(), self.max_values.len()]);
        if lengths.any(|len| len != pages.len()) {
            return Err(Error::Lengths { pages: pages.len() });
        }
        let entry = |(page, Page { rows, .. }): (usize, &Page)| {
            let count = |counts: &Option<Vec<i64>>| counts.as_ref().map(|counts| counts[page]);
            let null_count = count(&self.null_counts);
            let nan_count = count(&self.nan_counts);
            let bounds =
                (!self.null_pages[page]).then(|| (self.min_values[page], self.max_values[page]));
            let too_few = |nulls| nulls < (rows.end - rows.start) as i64;
            if bounds.is_none() && (!nullable || null_count.is_some_and(too_few)) {
                return Err(Error::NullPage { page });
            }
            Ok(PageBounds { bounds, null_count, nan_count })
        };
        pages.iter().enumerate().map(entry).collect()
    }
}
