//! Statistics as logical values.

use lamella_file_metadata::ColumnMetaData;
use serde::Serialize;

use crate::column::Column;

/// A logical value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scalar {
    /// As a person would write it. Bytes are in hexadecimal, and a long value ends in `…`.
    pub text: String,
    /// Its place on a chart's axis, for a finite number or a time.
    pub number: Option<f64>,
}

/// What a writer claims of a chunk or a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Statistics {
    /// The lower bound.
    pub min: Option<Scalar>,
    /// The upper bound.
    pub max: Option<Scalar>,
    /// The entries that have no value.
    pub nulls: Option<i64>,
    /// The values that are NaN.
    pub nans: Option<i64>,
    /// The distinct values.
    pub distinct: Option<i64>,
    /// Why filters do not go by these bounds.
    pub doubt: Option<String>,
}

impl Statistics {
    pub(crate) fn of(
        stated: &lamella_page_header::Statistics,
        column: &Column,
        chunk: &ColumnMetaData,
    ) -> Self {
        let bounds = stated_bounds(stated);
        let doubt = column.leaf.bounds(chunk, stated).err().filter(|_| bounds != [None; 2]);
        let [min, max] = bounds.map(|bound| Some(column.scalar(bound?)));
        Self {
            min,
            max,
            nulls: stated.null_count,
            nans: stated.nan_count,
            distinct: stated.distinct_count,
            doubt: doubt.map(|doubt| doubt.to_string()),
        }
    }
}

/// The lower and upper bound: the deprecated pair if there is no other.
pub(crate) fn stated_bounds<'a>(
    stated: &lamella_page_header::Statistics<'a>,
) -> [Option<&'a [u8]>; 2] {
    match [stated.min_value, stated.max_value] {
        [None, None] => [stated.min, stated.max],
        bounds => bounds,
    }
}

/// An entry of a column index, in the form that a chunk's statistics have.
pub(crate) fn indexed<'a>(
    page: &lamella_page_index::PageBounds<'a>,
) -> lamella_page_header::Statistics<'a> {
    let (min_value, max_value) = page.bounds.unzip();
    let null_count = page.null_count;
    let nan_count = page.nan_count;
    lamella_page_header::Statistics {
        min_value,
        max_value,
        null_count,
        nan_count,
        ..Default::default()
    }
}
