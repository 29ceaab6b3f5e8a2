//! The bounds that a page or a chunk states.

use std::cmp::Ordering;

use lamella_file_metadata::ColumnOrder;
use lamella_plain::byte_array::PREFIX;
use lamella_schema::{Column, LogicalType, PhysicalType};
use lamella_statistics::{FixedExtremes, SortOrder};

use super::shorten;
use crate::settings::{Settings, Statistics};
use crate::values::ValueSlice;

/// A longer value that cannot be cut is not worth repeating in the footer and the page index.
const LONGEST_WHOLE_BOUND: usize = 1024;

/// A lower or an upper bound, as a PLAIN value without a length.
#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub bytes: Vec<u8>,
    /// Whether it is one of the values.
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub min: Bound,
    pub max: Bound,
}

impl Bounds {
    fn exact(min: Vec<u8>, max: Vec<u8>) -> Self {
        Self {
            min: Bound { bytes: min, is_exact: true },
            max: Bound { bytes: max, is_exact: true },
        }
    }
}

/// What is computed from the values of a page.
#[derive(Clone, Debug, Default)]
pub(crate) struct PageStatistics {
    pub bounds: Option<Bounds>,
    pub nans: usize,
}

/// How the bounds of one column are made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundsRule {
    /// `None` if the column gets no bounds.
    order: Option<SortOrder>,
    /// Whether it is a column of floats in `IEEE_754_TOTAL_ORDER`.
    is_total_order: bool,
    shortening: Shortening,
}

/// What becomes of a long bound of a byte array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shortening {
    BetweenCharacters,
    Anywhere,
    /// A bound must be a value of the type, and part of a JSON document, say, is not one.
    Never,
}

impl BoundsRule {
    pub fn of(column: Column<'_>, settings: &Settings) -> Self {
        // The bounds of INT96 need a column order that only the newest readers know.
        let order = SortOrder::of(column).filter(|&order| order != SortOrder::Int96);
        let shortening = match (column.physical_type(), column.logical_type()) {
            (PhysicalType::ByteArray, Some(LogicalType::String)) => Shortening::BetweenCharacters,
            (PhysicalType::ByteArray, None) => Shortening::Anywhere,
            _ => Shortening::Never,
        };
        Self {
            order: order.filter(|_| settings.statistics > Statistics::None),
            is_total_order: settings.total_order && order == Some(SortOrder::Float),
            shortening,
        }
    }

    pub fn has_bounds(self) -> bool {
        self.order.is_some()
    }

    pub fn counts_nans(self) -> bool {
        self.order == Some(SortOrder::Float)
    }

    pub fn column_order(self) -> ColumnOrder {
        if self.is_total_order { ColumnOrder::Ieee754TotalOrder } else { ColumnOrder::TypeOrder }
    }

    pub fn measure(self, values: ValueSlice<'_>) -> PageStatistics {
        let Some(order) = self.order.filter(|_| values.len() > 0) else {
            return PageStatistics::default();
        };
        let mut nans = 0;
        let bounds = match values {
            ValueSlice::Booleans(bits) => {
                let ones = bits.count_ones();
                Some(Bounds::exact(vec![u8::from(ones == bits.len())], vec![u8::from(ones > 0)]))
            }
            ValueSlice::Fixed { width, bytes, .. } => {
                order.extremes_of_fixed(width, bytes).and_then(|extremes| {
                    nans = extremes.nans;
                    self.of_fixed(extremes, values.len())
                })
            }
            ValueSlice::Variable { starts, bytes } => {
                let extremes = order.extremes_of_arrays(values.len(), |index| {
                    let start = starts[index] as usize + PREFIX;
                    (&bytes[start..], starts[index + 1] as usize - start)
                });
                extremes.and_then(|extremes| self.of_byte_arrays(extremes))
            }
        };
        PageStatistics { bounds, nans }
    }

    /// The bounds of `count` values of a fixed width.
    fn of_fixed(self, extremes: FixedExtremes, count: usize) -> Option<Bounds> {
        let FixedExtremes { mut min, mut max, nans } = extremes;
        if self.counts_nans() && !self.is_total_order {
            if nans == count {
                return None;
            }
            // The type's own order does not tell the zeros apart, so the bounds must admit both.
            set_sign_of_zero(&mut min, true);
            set_sign_of_zero(&mut max, false);
        }
        Some(Bounds::exact(min, max))
    }

    /// The bounds of byte arrays with these extremes.
    pub fn of_byte_arrays(self, [min, max]: [&[u8]; 2]) -> Option<Bounds> {
        if self.shortening == Shortening::Never {
            let fits = min.len().max(max.len()) <= LONGEST_WHOLE_BOUND;
            return fits.then(|| Bounds::exact(min.into(), max.into()));
        }
        let is_text = self.shortening == Shortening::BetweenCharacters;
        let bound = |short: Option<Vec<u8>>, whole: &[u8]| Bound {
            is_exact: short.is_none(),
            bytes: short.unwrap_or_else(|| whole.into()),
        };
        Some(Bounds {
            min: bound(shorten::lower_bound(min, is_text), min),
            max: bound(shorten::upper_bound(max, is_text), max),
        })
    }

    pub fn compare(self, left: &[u8], right: &[u8]) -> Ordering {
        self.order.map_or(Ordering::Equal, |order| order.compare_bounds(left, right))
    }

    /// The least and the greatest of several bounds. Of two equal ones, an exact one is taken.
    pub fn merge<'a>(self, all: &[&'a Bounds]) -> Option<(&'a Bound, &'a Bound)> {
        let compare = |left: &Bound, right: &Bound| self.compare(&left.bytes, &right.bytes);
        let minima = all.iter().map(|bounds| &bounds.min);
        let maxima = all.iter().map(|bounds| &bounds.max);
        let min = minima.min_by(|a, b| compare(a, b).then(b.is_exact.cmp(&a.is_exact)))?;
        let max = maxima.max_by(|a, b| compare(a, b).then(a.is_exact.cmp(&b.is_exact)))?;
        Some((min, max))
    }
}

/// Gives a little-endian float that is zero the chosen sign.
fn set_sign_of_zero(float: &mut [u8], is_negative: bool) {
    const SIGN: u8 = 0x80;
    if let Some((last, rest)) = float.split_last_mut()
        && *last & !SIGN == 0
        && rest.iter().all(|&byte| byte == 0)
    {
        *last = if is_negative { SIGN } else { 0 };
    }
}
