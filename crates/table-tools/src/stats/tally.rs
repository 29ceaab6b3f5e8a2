//! What has been seen of one column.

use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, LargeBinaryArray, LargeStringArray, make_array};
use arrow_buffer::{Buffer, i256};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType, Field};

use super::distinct::DistinctValues;

#[derive(Clone, Default)]
pub struct Tally {
    pub values: u64,
    pub nulls: u64,
    pub nans: u64,
    pub distinct: DistinctValues,
    min: Option<Extreme>,
    max: Option<Extreme>,
}

/// A value, in the order of its column.
#[derive(Clone)]
struct Extreme {
    /// A number's place in the order. It is 0 for text and binary, which their bytes order.
    rank: i256,
    /// The value as Arrow stores it.
    bytes: Vec<u8>,
}

impl Tally {
    /// Takes the value for the least or the greatest, if it is.
    pub fn offer(&mut self, rank: i256, bytes: &[u8]) {
        let order = |best: &Extreme| (rank, bytes).cmp(&(best.rank, &best.bytes));
        if self.min.as_ref().is_none_or(|min| order(min).is_lt()) {
            self.min = Some(Extreme { rank, bytes: bytes.into() });
        }
        if self.max.as_ref().is_none_or(|max| order(max).is_gt()) {
            self.max = Some(Extreme { rank, bytes: bytes.into() });
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.values += other.values;
        self.nulls += other.nulls;
        self.nans += other.nans;
        self.distinct.merge(&other.distinct);
        for extreme in other.min.iter().chain(&other.max) {
            self.offer(extreme.rank, &extreme.bytes);
        }
    }

    /// The least and the greatest value of `field`, if it has an order and any value.
    pub fn bounds(&self, field: &Field) -> Result<Option<(ArrayRef, ArrayRef)>, ArrowError> {
        let data_type = match field.data_type() {
            DataType::Dictionary(_, entries) => entries,
            other => other,
        };
        let is_geometry = field.extension_type_name() == Some("geoarrow.wkb");
        let has_order = !is_geometry && !matches!(data_type, DataType::Interval(_));
        let (Some(min), Some(max), true) = (&self.min, &self.max, has_order) else {
            return Ok(None);
        };
        Ok(Some((scalar(&min.bytes, data_type)?, scalar(&max.bytes, data_type)?)))
    }
}

fn scalar(bytes: &[u8], data_type: &DataType) -> Result<ArrayRef, ArrowError> {
    use DataType::*;

    let binary = || LargeBinaryArray::from(vec![bytes]);
    Ok(match data_type {
        Boolean => Arc::new(BooleanArray::from(vec![bytes == [1]])),
        Utf8 | LargeUtf8 | Utf8View => Arc::new(LargeStringArray::try_from_binary(binary())?),
        Binary | LargeBinary | BinaryView => Arc::new(binary()),
        fixed_width => {
            let data = ArrayData::builder(fixed_width.clone()).len(1);
            make_array(data.add_buffer(Buffer::from(bytes)).align_buffers(true).build()?)
        }
    })
}
