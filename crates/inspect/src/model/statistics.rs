//! Statistics as logical values.

use lamella_file_metadata::ColumnMetaData;
use lamella_statistics::stated_bounds;
use serde::Serialize;

use crate::column::{LeafColumn, Scalar};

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
    /// `stated` is of `chunk`, or of one of its pages.
    pub(super) fn of(
        stated: &lamella_page_header::Statistics,
        column: &LeafColumn,
        chunk: &ColumnMetaData,
    ) -> Self {
        let [min, max] = stated_bounds(stated);
        Self {
            min: min.map(|bound| column.scalar(bound)),
            max: max.map(|bound| column.scalar(bound)),
            nulls: stated.null_count,
            nans: stated.nan_count,
            distinct: stated.distinct_count,
            doubt: doubt(stated, column, chunk),
        }
    }
}

/// Why filters do not go by the bounds in `stated`, if it has any.
pub(super) fn doubt(
    stated: &lamella_page_header::Statistics,
    column: &LeafColumn,
    chunk: &ColumnMetaData,
) -> Option<String> {
    if stated_bounds(stated) == [None; 2] {
        return None;
    }
    column.trust().bounds(chunk, stated).err().map(|doubt| doubt.to_string())
}
