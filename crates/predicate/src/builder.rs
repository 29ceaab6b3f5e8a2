//! Building a filter in Rust, starting from a column.

use crate::column::Column;
use crate::filter::{Comparison, Filter, Test};
use crate::geospatial::BoundingBox;
use crate::literal::Literal;

macro_rules! comparisons {
    ($($name:ident $symbol:literal $comparison:ident,)+) => {$(
        #[doc = concat!("`self ", $symbol, " value`.")]
        pub fn $name(self, value: impl Into<Literal>) -> Filter {
            Filter::Test(self, Test::Compare(Comparison::$comparison, value.into()))
        }
    )+};
}

impl Column {
    comparisons! {
        eq "=" Eq,
        not_eq "!=" NotEq,
        lt "<" Lt,
        lt_eq "<=" LtEq,
        gt ">" Gt,
        gt_eq ">=" GtEq,
    }

    /// `self BETWEEN low AND high`, both included.
    pub fn between(self, low: impl Into<Literal>, high: impl Into<Literal>) -> Filter {
        self.clone().gt_eq(low).and(self.lt_eq(high))
    }

    /// `self IN (values)`.
    pub fn is_in(self, values: impl IntoIterator<Item: Into<Literal>>) -> Filter {
        Filter::Test(self, Test::In(values.into_iter().map(Into::into).collect()))
    }

    /// `self IS NULL`.
    pub fn is_null(self) -> Filter {
        Filter::Test(self, Test::IsNull)
    }

    /// `self IS NOT NULL`.
    pub fn is_not_null(self) -> Filter {
        !self.is_null()
    }

    /// `self LIKE pattern`, where `%` stands for any text and `_` for one character.
    pub fn like(self, pattern: impl Into<String>) -> Filter {
        Filter::Test(self, Test::Like { pattern: pattern.into(), escape: None, ignore_case: false })
    }

    /// `self ILIKE pattern`: [`like`](Self::like) with both sides in lower case.
    pub fn ilike(self, pattern: impl Into<String>) -> Filter {
        Filter::Test(self, Test::Like { pattern: pattern.into(), escape: None, ignore_case: true })
    }

    /// Whether the envelope of some part of this geometry or geography meets `area`.
    pub fn intersects(self, area: BoundingBox) -> Filter {
        Filter::Test(self, Test::Intersects(area))
    }
}
