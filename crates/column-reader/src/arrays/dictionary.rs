//! Arrow dictionary arrays, from the file's dictionary or from plain pages.

use std::sync::Arc;

use arrow_array::types::{ArrowDictionaryKeyType, Int32Type, Int64Type, UInt32Type, UInt64Type};
use arrow_array::{ArrayRef, DictionaryArray, PrimitiveArray};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_schema::DataType;
use lamella_dictionary::Interner;

use super::leaf;
use crate::error::Result;
use crate::values::{Dictionary, Format, views};
use crate::{Block, ErrorKind, Values};

/// A dictionary array of `key` and `entry` types.
pub(super) fn array(values: Values, key: &DataType, entry: &DataType) -> Result<ArrayRef> {
    let (keys, entries) = match &values.dictionary {
        Some(dictionary) => {
            (values.slots.clone(), dictionary_values(dictionary, values.format, entry)?)
        }
        None => intern(&values, entry)?,
    };
    match key {
        DataType::Int32 => with_keys::<Int32Type>(keys, values.nulls, entries),
        DataType::UInt32 => with_keys::<UInt32Type>(keys, values.nulls, entries),
        DataType::Int64 => with_keys::<Int64Type>(keys, values.nulls, entries),
        DataType::UInt64 => with_keys::<UInt64Type>(keys, values.nulls, entries),
        _ => Err(ErrorKind::Type(values.format.physical, key.clone()).into()),
    }
}

fn with_keys<K: ArrowDictionaryKeyType>(
    keys: Buffer,
    nulls: Option<NullBuffer>,
    entries: ArrayRef,
) -> Result<ArrayRef> {
    let keys = match size_of::<K::Native>() {
        4 => keys.into(),
        _ => {
            keys.typed_data::<u32>().iter().map(|&key| K::Native::usize_as(key as usize)).collect()
        }
    };
    let keys = PrimitiveArray::<K>::try_new(keys, nulls)?;
    #[expect(unsafe_code)]
    // SAFETY: the key of each valid slot was checked against the dictionary as it was decoded, or
    // came from the interner. A page or a batch holds fewer than 2^31 entries.
    Ok(Arc::new(unsafe { DictionaryArray::new_unchecked(keys, entries) }))
}

/// The entries of a chunk's dictionary as an array, which is built once.
pub(crate) fn dictionary_values(
    dictionary: &Dictionary,
    format: Format,
    data_type: &DataType,
) -> Result<ArrayRef> {
    let data_type = if let DataType::Dictionary(_, entry) = data_type { entry } else { data_type };
    if let Some(array) = dictionary.array.get().filter(|array| array.data_type() == data_type) {
        return Ok(array.clone());
    }
    let mut aligned = Block::new(dictionary.slots.len())?;
    aligned.copy_from_slice(&dictionary.slots);
    let (slots, buffers) = (aligned.into_buffer(), dictionary.buffers());
    let array = leaf(
        Values { format, slots, len: dictionary.len, nulls: None, buffers, dictionary: None },
        data_type,
    )?;
    dictionary.array.get_or_init(|| array.clone());
    Ok(array)
}

/// Keys for values that have none, and the distinct values.
fn intern(values: &Values, data_type: &DataType) -> Result<(Buffer, ArrayRef)> {
    let (mut interner, mut distinct, mut len) = (Interner::default(), Vec::new(), 0);
    let mut keys = vec![0_u32; values.len];
    for (index, key) in keys.iter_mut().enumerate() {
        if values.nulls.as_ref().is_some_and(|nulls| nulls.is_null(index)) {
            continue;
        }
        let slot = &values.slots[index * values.width()..][..values.width()];
        *key = interner.intern(
            values.views().get(index).map_or(slot, |view| views::value(view, &values.buffers)),
        );
        if *key as usize == len {
            distinct.extend_from_slice(slot);
            len += 1;
        }
    }
    let entries =
        Values { slots: Buffer::from_slice_ref(&distinct), len, nulls: None, ..values.clone() };
    Ok((Buffer::from_vec(keys), leaf(entries, data_type)?))
}
