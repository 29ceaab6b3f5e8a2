//! Arrow dictionary arrays, from the file's dictionary or from plain pages.

use std::sync::Arc;

use arrow_array::types::{ArrowDictionaryKeyType, Int32Type, Int64Type, UInt32Type, UInt64Type};
use arrow_array::{ArrayRef, DictionaryArray, PrimitiveArray};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_schema::DataType;
use bytemuck::{cast_slice, cast_slice_mut};
use lamella_dictionary::Interner;
use lamella_kernels::expand;

use super::leaf;
use crate::error::Result;
use crate::values::{Dictionary, Format, views};
use crate::{ErrorKind, Pool, Values, ensure_room};
use lamella_kernels::Bits;

/// What interning a distinct value takes: its key, its view, and its share of a growing table.
const INTERNED_BYTES: usize = 128;

/// A dictionary array of `key` and `entry` types.
pub(super) fn array(values: Values, key: &DataType, entry: &DataType) -> Result<ArrayRef> {
    let (keys, entries) = match &values.dictionary {
        Some(dictionary) => (
            values.slots.clone(),
            dictionary_values(dictionary, values.format, entry, &values.pool)?,
        ),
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
        wide => {
            ensure_room(keys.len() / 4 * wide)?;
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
    pool: &Pool,
) -> Result<ArrayRef> {
    let data_type = if let DataType::Dictionary(_, entry) = data_type { entry } else { data_type };
    if let Some(array) = dictionary.array.get().filter(|array| array.data_type() == data_type) {
        return Ok(array.clone());
    }
    let mut aligned = pool.block(dictionary.slots.len())?;
    aligned.copy_from_slice(&dictionary.slots);
    let slots = aligned.into_buffer();
    let buffers = dictionary.buffers();
    let array = leaf(
        Values {
            format,
            slots,
            len: dictionary.len,
            nulls: None,
            buffers,
            dictionary: None,
            pool: pool.clone(),
        },
        data_type,
    )?;
    dictionary.array.get_or_init(|| array.clone());
    Ok(array)
}

/// Keys for byte arrays that have none, and the distinct values.
fn intern(values: &Values, data_type: &DataType) -> Result<(Buffer, ArrayRef)> {
    if !values.format.has_views() {
        return Err(ErrorKind::Type(values.format.physical, data_type.clone()).into());
    }
    let valid = values.nulls.as_ref().map(NullBuffer::inner);
    let present = valid.map_or_else(|| Ok(values.clone()), |valid| values.filter(valid))?;
    ensure_room(present.len * INTERNED_BYTES + values.len * size_of::<u32>())?;
    let slots = present.slots.typed_data::<u128>();
    let mut keys = Vec::new();
    let find = |view| {
        let view = &bytemuck::cast(view);
        let (buffer, start) = views::location(view);
        &present.buffers[buffer][start..start + views::len(view)]
    };
    // Pages without a dictionary seldom repeat much.
    let mut interner = Interner::default();
    interner.reserve_long(
        present.views().iter().filter(|view| views::len(view) > views::INLINE).count(),
    );
    interner.intern_views(slots, find, &mut keys);

    // Keys are handed out in order, so each value's first slot is where the next key appears.
    let mut distinct = Vec::new();
    for (&slot, &key) in slots.iter().zip(&keys) {
        if key as usize == distinct.len() {
            distinct.push(slot);
        }
    }
    if let Some(valid) = valid {
        let dense = std::mem::replace(&mut keys, vec![0; values.len]);
        expand(size_of::<u32>(), cast_slice(&dense), Bits::from(valid), cast_slice_mut(&mut keys));
    }
    let entries =
        Values { len: distinct.len(), slots: Buffer::from_vec(distinct), nulls: None, ..present };
    Ok((Buffer::from_vec(keys), leaf(entries, data_type)?))
}
