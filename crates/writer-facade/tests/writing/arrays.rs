//! Random arrays of any type, with junk under their nulls and outside their slices.

use std::sync::Arc;

use arrow_array::*;
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{DataType, Field, FieldRef, TimeUnit};
use lamella_exam::Random;

pub fn flat_types() -> Vec<DataType> {
    use {DataType::*, TimeUnit::*};
    let mut types = vec![Null, Boolean, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64];
    types.extend([Float16, Float32, Float64, Date32, Time32(Millisecond), Time64(Nanosecond)]);
    types.extend([Timestamp(Microsecond, Some("+01:00".into())), Timestamp(Nanosecond, None)]);
    types.extend([Duration(Second), Utf8, LargeUtf8, Utf8View, Binary, LargeBinary, BinaryView]);
    types.extend([FixedSizeBinary(3), FixedSizeBinary(20), Decimal32(9, 2), Decimal64(9, 0)]);
    types.extend([9, 18, 25, 38].map(|precision| Decimal128(precision, 2)));
    types.extend([Decimal64(18, 3), Decimal256(10, 1), Decimal256(60, 5)]);
    types.push(Dictionary(Int32.into(), Utf8.into()));
    types
}

pub fn field(random: &mut Random, name: &str, depth: usize) -> FieldRef {
    let mut inner = |name| field(random, name, depth - 1);
    let choices = if depth == 0 {
        flat_types()
    } else {
        let key = Field::new("key", DataType::Utf8, false).into();
        let pair = Field::new_struct("key_value", vec![key, inner("value")], false);
        vec![
            DataType::List(inner("element")),
            DataType::LargeList(inner("element")),
            DataType::ListView(inner("element")),
            DataType::FixedSizeList(inner("element"), 2),
            DataType::Struct(vec![inner("a"), inner("b")].into()),
            DataType::Map(pair.into(), false),
        ]
    };
    let data_type = choices[random.below(choices.len())].clone();
    let is_nullable = data_type.is_null() || !random.one_in(3);
    Field::new(name, data_type, is_nullable).into()
}

pub fn array(random: &mut Random, field: &Field, len: usize) -> ArrayRef {
    let skipped = random.below(10);
    whole(random, field, skipped + len + 3).slice(skipped, len)
}

fn whole(random: &mut Random, field: &Field, len: usize) -> ArrayRef {
    let rarity = [1, 2, 30, usize::MAX][random.below(4)];
    let nulls = field
        .is_nullable()
        .then(|| (0..len).map(|_| !random.one_in(rarity)).collect::<NullBuffer>());
    let lengths: Vec<_> = (0..len).map(|_| random.below(4)).collect();
    let total = lengths.iter().sum();
    let offsets = OffsetBuffer::from_lengths(lengths.clone());
    match field.data_type() {
        DataType::Null => Arc::new(NullArray::new(len)),
        DataType::List(it) => {
            Arc::new(ListArray::new(it.clone(), offsets, array(random, it, total), nulls))
        }
        DataType::LargeList(it) => {
            let offsets = OffsetBuffer::from_lengths(lengths);
            Arc::new(LargeListArray::new(it.clone(), offsets, array(random, it, total), nulls))
        }
        DataType::ListView(it) => {
            let starts = (0..len).map(|_| random.below(20) as i32).collect();
            let sizes = lengths.iter().map(|&len| len as i32).collect();
            Arc::new(ListViewArray::new(it.clone(), starts, sizes, array(random, it, 24), nulls))
        }
        DataType::FixedSizeList(it, _) => {
            Arc::new(FixedSizeListArray::new(it.clone(), 2, array(random, it, 2 * len), nulls))
        }
        DataType::Map(it, _) => {
            let entries = StructArray::from(array(random, it, total).to_data());
            Arc::new(MapArray::new(it.clone(), offsets, entries, nulls, false))
        }
        DataType::Struct(members) => {
            let arrays = members.iter().map(|member| array(random, member, len)).collect();
            Arc::new(StructArray::new(members.clone(), arrays, nulls))
        }
        flat => {
            // Few distinct values or many, so that both kinds of encoding get chosen.
            let distinct = [1, 5, 200, len][random.below(4)];
            let picks = (0..len).map(|_| random.below(distinct) as u32).collect();
            let values = values(random, flat, distinct);
            arrow_select::take::take(&values, &UInt32Array::new(picks, nulls), None).unwrap()
        }
    }
}

fn values(random: &mut Random, data_type: &DataType, len: usize) -> ArrayRef {
    let cast = |array: &dyn Array| arrow_cast::cast(array, data_type).unwrap();
    match (data_type, data_type.primitive_width()) {
        (DataType::Boolean, _) => {
            Arc::new(BooleanArray::from_iter((0..len).map(|_| Some(random.one_in(2)))))
        }
        (&DataType::FixedSizeBinary(width), _) => {
            let bytes = random.bytes(len * width as usize);
            Arc::new(FixedSizeBinaryArray::new(width, bytes.into(), None))
        }
        _ if data_type.is_decimal() => {
            cast(&Int32Array::from_iter_values((0..len).map(|_| random.bits(20) as i32 - 500_000)))
        }
        (_, Some(width)) => {
            let words: Vec<u64> = (0..len * width / 8 + 1).map(|_| random.bits(64)).collect();
            let data = new_null_array(data_type, len).to_data().into_builder().nulls(None);
            make_array(data.buffers(vec![Buffer::from_vec(words)]).build().unwrap())
        }
        _ => {
            let mut text = || {
                let longest = [3, 14, 90][random.below(3)];
                let letters = ["a", "é", "\0", "\u{10FFFF}"];
                (0..random.below(longest)).map(|_| letters[random.below(4)]).collect::<String>()
            };
            cast(&StringArray::from_iter_values((0..len).map(|_| text())))
        }
    }
}
