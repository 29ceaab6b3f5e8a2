//! Random nested tables, which shrink towards fewer rows and simpler types.

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::{NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, Fields};
use lamella_exam::{Arbitrary, Gen, Random};

/// How many lists, maps and structs may enclose a leaf.
const MAX_DEPTH: usize = 3;

/// The recipe for a table.
#[derive(Clone, Debug)]
pub struct RandomTable {
    /// Each decides one field's type and whether it is nullable, depth first. 0 is the simplest.
    shapes: Vec<u8>,
    rows: u16,
    seed: u64,
}

impl Arbitrary for RandomTable {
    fn arbitrary(source: &mut Gen) -> Self {
        Self {
            shapes: Vec::arbitrary(source),
            rows: u16::arbitrary(source) % 700,
            seed: u64::arbitrary(source),
        }
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let seed = self.seed;
        let smaller = (self.rows, self.shapes.clone()).shrink();
        Box::new(smaller.map(move |(rows, shapes)| Self { shapes, rows, seed }))
    }
}

impl RandomTable {
    pub fn batch(&self) -> RecordBatch {
        let mut maker = ArrayMaker { shapes: self.shapes.iter(), random: Random::new(self.seed) };
        let (fields, columns) = maker.fields(3, self.rows.into(), 0);
        RecordBatch::try_new(arrow_schema::Schema::new(fields).into(), columns).unwrap()
    }
}

struct ArrayMaker<'a> {
    shapes: std::slice::Iter<'a, u8>,
    random: Random,
}

impl ArrayMaker<'_> {
    fn fields(&mut self, count: usize, len: usize, depth: usize) -> (Fields, Vec<ArrayRef>) {
        let (fields, arrays): (Vec<_>, _) =
            (0..count).map(|number| self.field(&format!("f{number}"), len, depth)).unzip();
        (fields.into(), arrays)
    }

    fn field(&mut self, name: &str, len: usize, depth: usize) -> (Field, ArrayRef) {
        let shape = self.shapes.next().copied().unwrap_or(0);
        let is_nullable = shape % 2 == 1;
        let nulls = is_nullable.then(|| {
            let one_in = [1, 2, 10, 1000][self.random.below(4)];
            (0..len).map(|_| !self.random.one_in(one_in)).collect::<NullBuffer>()
        });
        let array: ArrayRef = match shape / 2 % 15 {
            9..=11 if depth < MAX_DEPTH => {
                let offsets = self.offsets(len, nulls.as_ref());
                let (element, values) = self.field("element", offsets[len] as usize, depth + 1);
                Arc::new(ListArray::new(element.into(), offsets, values, nulls))
            }
            12..=13 if depth < MAX_DEPTH => {
                let (fields, arrays) = self.fields(2, len, depth + 1);
                Arc::new(StructArray::new(fields, arrays, nulls))
            }
            14 if depth < MAX_DEPTH => self.map(len, depth, nulls),
            kind => {
                let values = self.leaf(kind, len).to_data().into_builder().nulls(nulls);
                make_array(values.build().unwrap())
            }
        };
        (Field::new(name, array.data_type().clone(), is_nullable), array)
    }

    fn map(&mut self, len: usize, depth: usize, nulls: Option<NullBuffer>) -> ArrayRef {
        let offsets = self.offsets(len, nulls.as_ref());
        let count = offsets[len] as usize;
        let (value, values) = self.field("value", count, depth + 1);
        let fields = Fields::from(vec![Field::new("key", DataType::Int32, false), value]);
        let keys = Arc::new(Int32Array::from_iter_values(0..count as i32));
        let entries = StructArray::new(fields.clone(), vec![keys, values], None);
        let field = Field::new("key_value", DataType::Struct(fields), false);
        Arc::new(MapArray::new(field.into(), offsets, entries, nulls, false))
    }

    fn offsets(&mut self, len: usize, nulls: Option<&NullBuffer>) -> OffsetBuffer<i32> {
        let is_null = |row| nulls.is_some_and(|nulls| nulls.is_null(row));
        OffsetBuffer::from_lengths(
            (0..len).map(|row| if is_null(row) { 0 } else { self.random.below(4) }),
        )
    }

    /// Values that come in runs and from a narrow range as often as not, as real ones do.
    fn leaf(&mut self, kind: u8, len: usize) -> ArrayRef {
        let bits = [1, 4, 20, 64][self.random.below(4)];
        let run_len = [1, 30][self.random.below(2)];
        let mut last = 0;
        let numbers = (0..len).map(|_| {
            if self.random.one_in(run_len) {
                last = self.random.bits(bits);
            }
            last
        });
        match kind {
            0 => Arc::new(Int32Array::from_iter_values(numbers.map(|number| number as i32))),
            1 => {
                Arc::new(BooleanArray::from(Vec::from_iter(numbers.map(|number| number % 2 == 1))))
            }
            2 => Arc::new(UInt8Array::from_iter_values(numbers.map(|number| number as u8))),
            3 => Arc::new(Float32Array::from_iter_values(
                numbers.map(|number| f32::from_bits(number as u32)),
            )),
            4 => Arc::new(Float64Array::from_iter_values(
                numbers.map(|number| number as f64 / 100.0),
            )),
            5 => {
                let decimals =
                    Decimal128Array::from_iter_values(numbers.map(|number| 5 - i128::from(number)));
                Arc::new(decimals.with_precision_and_scale(22, 2).unwrap())
            }
            6 | 7 => {
                let texts = numbers.map(|number| format!("é{number}").repeat(number as usize % 5));
                Arc::new(StringArray::from_iter_values(Vec::from_iter(texts)))
            }
            _ => Arc::new(Int64Array::from_iter_values(numbers.map(|number| number as i64))),
        }
    }
}
