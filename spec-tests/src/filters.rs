//! Random filters must give the rows that a full read and then the filter give, whichever parts of
//! the file are allowed to prune.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, RecordBatch};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{DataType, FieldRef};
use arrow_select::concat::concat_batches;
use arrow_select::filter::filter_record_batch;
use lamella::predicate::{self, BoundingBox, Column, Literal};
use lamella::{Filter, ParquetFile, Pruner, Scan, StringLayout, col};
use quickcheck::{Arbitrary, Gen};

const ROW_NUMBER: &str = "the row's number";

/// Tries `rounds` filters on `scan`, which reads all of `file`.
pub fn check(file: &ParquetFile, scan: Scan, rounds: usize) -> Result<()> {
    let everything = scan.threads(1).row_numbers(ROW_NUMBER);
    let table = concat_batches(&everything.schema()?, &everything.clone().collect()?)?;
    let mut maker = FilterMaker {
        random: Gen::from_size_and_seed(8, file.source().len()),
        columns: Vec::new(),
    };
    for (field, array) in table.schema_ref().fields().iter().zip(table.columns()).rev().skip(1) {
        maker.add(col(field.name()), field, array);
    }
    if maker.columns.is_empty() {
        return Ok(());
    }
    for _ in 0..rounds {
        let filter = maker.filter(2);
        let predicate = match filter.bind(table.schema_ref()) {
            // Intervals have no order, and a date far outside our era has no text.
            Err(predicate::Error::Literal { .. }) => continue,
            bound => bound?,
        };
        let mut passes = match predicate.evaluate(&table) {
            // Some files call bytes geometries that are not.
            Err(predicate::Error::Geometry(_)) => continue,
            passes => passes?,
        };
        let mut scan = everything.clone().filter(filter.clone());
        if maker.one_in(4) {
            let start = maker.below(table.num_rows());
            let step = 1 + maker.below(9);
            let taken = |row: usize| row >= start && (row / step).is_multiple_of(2);
            scan = scan.take((0..table.num_rows()).filter(|&row| taken(row)).map(|row| row as u64));
            passes = &passes & &(0..table.num_rows()).map(taken).collect();
        }
        let expected = filter_record_batch(&table, &BooleanArray::from(passes))?;
        let alone = Pruner::ALL.map(|pruner| vec![pruner]);
        for pruners in alone.into_iter().chain([Vec::new(), Pruner::ALL.into()]) {
            let (scan, expected) =
                maker.vary(file, scan.clone().pruners(pruners.clone()), &expected)?;
            compare(scan, &expected)
                .with_context(|| format!("WHERE {filter}, pruned by {pruners:?}"))?;
        }
    }
    Ok(())
}

fn compare(scan: Scan, expected: &RecordBatch) -> Result<()> {
    let mut done = 0;
    for batch in scan.batches()? {
        let batch = batch?;
        ensure!(done + batch.num_rows() <= expected.num_rows(), "there are too many rows");
        let expected = expected.slice(done, batch.num_rows());
        let columns = batch.columns().iter().zip(expected.columns());
        for ((found, expected), field) in columns.zip(batch.schema_ref().fields()).rev() {
            found.to_data().validate_full()?;
            let expected = arrow_cast::cast(expected, found.data_type())?;
            ensure!(**found == *expected, "{:?} differs in the rows from {done} on", field.name());
        }
        done += batch.num_rows();
    }
    ensure!(done == expected.num_rows(), "there are {done} rows, not {}", expected.num_rows());
    Ok(())
}

/// Makes random filters from the values of a table.
struct FilterMaker {
    random: Gen,
    /// Each column and struct field, with its values.
    columns: Vec<(Column, FieldRef, ArrayRef)>,
}

impl FilterMaker {
    fn add(&mut self, column: Column, field: &FieldRef, array: &ArrayRef) {
        if let Some(parent) = array.as_struct_opt() {
            for (field, array) in parent.fields().iter().zip(parent.columns()) {
                self.add(column.clone().field(field.name()), field, array);
            }
        }
        self.columns.push((column, field.clone(), Arc::clone(array)));
    }

    /// A number less than `end`, or 0.
    fn below(&mut self, end: usize) -> usize {
        // quickcheck's integers favour the extremes, but its choices do not.
        let all_bytes: [u8; 256] = std::array::from_fn(|byte| byte as u8);
        let bytes = std::array::from_fn(|_| *self.random.choose(&all_bytes).expect("not empty"));
        u32::from_le_bytes(bytes) as usize % end.max(1)
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    fn filter(&mut self, depth: usize) -> Filter {
        match self.below(if depth == 0 { 1 } else { 7 }) {
            3 | 4 => self.filter(depth - 1).and(self.filter(depth - 1)),
            5 => self.filter(depth - 1).or(self.filter(depth - 1)),
            6 => !self.filter(depth - 1),
            _ => self.test(),
        }
    }

    fn test(&mut self) -> Filter {
        let chosen = self.below(self.columns.len());
        let (column, field, array) = self.columns[chosen].clone();
        if array.data_type().is_nested() || self.one_in(10) {
            return if bool::arbitrary(&mut self.random) {
                column.is_null()
            } else {
                column.is_not_null()
            };
        }
        if field.extension_type_name() == Some("geoarrow.wkb") {
            let [xmin, xmax, ymin, height] =
                [360, 360, 180, 60].map(|span| self.below(span) as f64);
            let area = BoundingBox {
                xmin: xmin - 180.0,
                xmax: xmax - 180.0,
                ymin: ymin - 90.0,
                ymax: ymin - 90.0 + height,
            };
            return column.intersects(area);
        }
        let value = self.literal(&array);
        match (self.below(11), &value) {
            (0, _) => column.not_eq(value),
            (1, _) => column.lt(value),
            (2, _) => column.lt_eq(value),
            (3, _) => column.gt(value),
            (4, _) => column.gt_eq(value),
            (5, _) => column.between(value, self.literal(&array)),
            (6, _) => column.is_in([value, self.literal(&array), self.literal(&array)]),
            (7 | 8, Literal::Text(text)) if array.data_type().is_string() => {
                let part =
                    String::from_iter(text.chars().skip(self.below(2)).take(1 + self.below(5)));
                column.like(format!("{}{part}%", ["", "%", "_"][self.below(3)]))
            }
            _ => column.eq(value),
        }
    }

    /// A value of `array`, or one that differs from it in the last place.
    fn literal(&mut self, array: &ArrayRef) -> Literal {
        // The first and last rows are often the bounds, so they are chosen more often.
        let row = match self.below(6) {
            0 => 0,
            1 => array.len().saturating_sub(1),
            _ => self.below(array.len()),
        };
        if array.is_empty() || array.is_null(row) {
            return Literal::Null;
        }
        let value = array.slice(row, 1);
        if value.data_type().is_binary() {
            let bytes = arrow_cast::cast(&value, &DataType::Binary).expect("any bytes fit");
            return bytes.as_binary::<i32>().value(0).into();
        }
        let formatter = ArrayFormatter::try_new(&value, &FormatOptions::new());
        let mut text =
            formatter.and_then(|formatter| formatter.value(0).try_to_string()).unwrap_or_default();
        if (value.data_type().is_numeric() || value.data_type().is_string()) && self.one_in(3) {
            text.pop();
            text.push(char::from(b'0' + self.below(10) as u8));
        }
        text.into()
    }

    /// The same scan in one of its other forms, and what it must then return.
    fn vary(
        &mut self,
        file: &ParquetFile,
        scan: Scan,
        expected: &RecordBatch,
    ) -> Result<(Scan, RecordBatch)> {
        let rows = expected.num_rows();
        let all = file.footer().num_rows() as usize;
        let scan = match self.below(7) {
            0 => scan.threads(3).batch_rows(1 + all / 50 + self.below(40)),
            1 => scan.batch_bytes(file.source().len() as usize / (1 + self.below(20))),
            2 => scan.strings([StringLayout::Offsets, StringLayout::Dictionary][self.below(2)]),
            3 => {
                let offset = self.below(rows);
                let limit = self.below(rows + 2);
                let part = expected.slice(offset, limit.min(rows - offset));
                return Ok((scan.offset(offset as u64).limit(limit as u64), part));
            }
            4 | 5 => {
                let fields = file
                    .footer()
                    .schema()
                    .root()
                    .children()
                    .filter(|field| !field.column_range().is_empty());
                let scan = scan.leaves(
                    fields.filter(|_| self.one_in(3)).flat_map(|field| field.column_range()),
                );
                let names = scan.schema()?;
                let kept =
                    names.fields().iter().map(|field| expected.schema_ref().index_of(field.name()));
                return Ok((scan, expected.project(&kept.collect::<Result<Vec<_>, _>>()?)?));
            }
            _ => scan,
        };
        Ok((scan, expected.clone()))
    }
}
