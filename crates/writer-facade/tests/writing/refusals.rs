//! What cannot be written is an error that names the column.

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::IntervalMonthDayNano;
use arrow_schema::{DataType, Field, Fields, Schema};
use lamella_writer::{ColumnOptions, Encoding, Error, Options, SortKey, Writer};

use crate::{column, try_write, write};

fn refused(batches: &[RecordBatch], options: &Options, parts: &[&str]) {
    let message = try_write(batches, options).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn values_that_parquet_cannot_hold() {
    let decimal = |value, digits| {
        column(Decimal128Array::from(vec![value]).with_precision_and_scale(digits, 0).unwrap())
    };
    for (batch, reason) in [
        (column(TimestampSecondArray::from(vec![i64::MAX])), "overflow"),
        (column(Date64Array::from(vec![1])), "whole number of days"),
        (column(IntervalYearMonthArray::from(vec![-1])), "negative"),
        (
            column(IntervalMonthDayNanoArray::from(vec![IntervalMonthDayNano::new(0, 0, 1)])),
            "milliseconds",
        ),
        (decimal(1 << 31, 9), "2147483648"),
        (decimal(1 << 100, 20), "precision"),
    ] {
        refused(&[batch], &Options::default(), &["\"x\"", reason]);
    }
    let hidden = Date64Array::new(vec![1].into(), Some(vec![false].into()));
    assert_eq!(write(&column(hidden), &Options::default()).footer().num_rows(), 1);
}

#[test]
fn types_that_parquet_cannot_hold() {
    let union = DataType::Union(
        [(0, Arc::new(Field::new("a", DataType::Int8, true)))].into_iter().collect(),
        arrow_schema::UnionMode::Sparse,
    );
    for data_type in [DataType::Struct(Fields::empty()), DataType::Decimal128(5, -2), union] {
        let schema =
            Schema::new(vec![Field::new_struct("a", vec![Field::new("b", data_type, true)], true)]);
        let error = Writer::new(Vec::new(), schema.into(), &Options::default()).unwrap_err();
        assert!(error.to_string().starts_with("column \"a.b\" cannot be written"), "{error}");
    }
}

#[test]
fn a_batch_that_does_not_fit_is_refused_whole() {
    let schema = Schema::new(vec![Field::new("x", DataType::Int32, false)]);
    let mut writer = Writer::new(Vec::new(), schema.into(), &Options::default()).unwrap();
    let mut message = |batch| writer.write(&batch).unwrap_err().to_string();
    assert!(message(column(Int32Array::from(vec![Some(1), None]))).contains("not nullable"));
    assert!(
        message(column(UInt32Array::from(vec![1])))
            .contains("says Int32, but the batch has UInt32")
    );
    assert!(
        message(column(Int32Array::from(vec![1])).project(&[0, 0]).unwrap())
            .contains("the columns")
    );
    writer.write(&column(Int32Array::from(vec![1]))).unwrap();
    assert_eq!(writer.finish().unwrap().rows, 1);
}

#[test]
fn a_half_written_batch_ends_the_file() {
    let batch = column(Date64Array::from(vec![0, 1]));
    let mut writer = Writer::new(Vec::new(), batch.schema(), &Options::default()).unwrap();
    assert!(matches!(writer.write(&batch), Err(Error::Column { .. })));
    assert!(matches!(writer.finish(), Err(Error::Failed)));
}

#[test]
fn options_that_make_no_sense() {
    let batch = [column(Int32Array::from(vec![1]))];
    let none = Options::default;
    let alp = ColumnOptions::default().encoding(Encoding::Alp);
    refused(&batch, &none().column("x", alp), &["\"x\"", "ALP cannot store INT32"]);
    refused(&batch, &none().column("y", alp), &["no column \"y\""]);
    refused(&batch, &none().bloom_filter(f64::NAN), &["between 0 and 1"]);
    refused(&batch, &none().page_rows(0), &["cannot be 0"]);
    refused(&batch, &none().row_group_rows(0), &["cannot be 0"]);
}

#[test]
fn a_declared_order_is_checked_and_recorded() {
    let floats = |values: &[Option<f64>]| column(Float64Array::from(values.to_vec()));
    let sorted = Options::default().sorted_by(["x"]);
    refused(&[floats(&[Some(1.0), None, Some(2.0)])], &sorted, &["\"x\"", "row 2"]);
    refused(&[floats(&[Some(2.0)]), floats(&[Some(1.0)])], &sorted, &["row 1"]);
    let key = SortKey { descending: true, nulls_first: true, ..SortKey::from("x") };
    let file = write(&floats(&[None, Some(1.0), Some(-0.0), Some(0.0)]), &sorted.sorted_by([key]));
    let keys = file.footer().decode().unwrap().row_groups.remove(0).sorting_columns.unwrap();
    assert_eq!(
        (keys.len(), keys[0].column_idx, keys[0].descending, keys[0].nulls_first),
        (1, 0, true, true)
    );
}
