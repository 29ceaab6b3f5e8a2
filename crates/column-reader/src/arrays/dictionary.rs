//! Arrow dictionary arrays, from the file's dictionary or from plain pages.

use std::sync::Arc;

use arrow_array::types::ArrowDictionaryKeyType;
use arrow_array::{ArrayRef, DictionaryArray, PrimitiveArray, downcast_integer};
use arrow_buffer::{ArrowNativeType, Buffer, NullBuffer};
use arrow_schema::DataType;
use bytemuck::{cast_slice, cast_slice_mut};
use lamella_dictionary::Interner;
use lamella_kernels::{Bits, expand};

use super::plain;
use crate::column::narrow_key_range;
use crate::error::{ErrorKind, Result};
use crate::memory::{Pool, ensure_room};
use crate::values::{Dictionary, Format, Values, views};

/// What interning a distinct value takes: its key, its view, and its share of a growing table.
const INTERNED_BYTES: usize = 128;

/// A dictionary array of `key` and `entry` types.
pub(super) fn array(values: Values, key: &DataType, entry: &DataType) -> Result<ArrayRef> {
    let most_entries = narrow_key_range(key).unwrap_or(usize::MAX);
    let (keys, entries) = match &values.dictionary {
        Some(dictionary) if dictionary.len <= most_entries => {
            let entries = dictionary_values(dictionary, values.format, entry, &values.pool)?;
            (values.slots.clone(), entries)
        }
        Some(dictionary) => {
            let used = UsedKeys::of(&values.slots, values.nulls.as_ref(), most_entries)?;
            let entries = used.entries(&dictionary.slots, dictionary.buffers(), &values)?;
            (used.renumbered, plain::array(entries, entry)?)
        }
        None => {
            let (mut keys, mut entries) = intern(&values, entry)?;
            if entries.len > most_entries {
                let used = UsedKeys::of(&keys, values.nulls.as_ref(), most_entries)?;
                entries = used.entries(&entries.slots, entries.buffers, &values)?;
                keys = used.renumbered;
            }
            (keys, plain::array(entries, entry)?)
        }
    };
    macro_rules! with_key_type {
        ($type:ty) => {
            with_keys::<$type>(keys, values.nulls, entries, &values.pool)
        };
    }
    downcast_integer! {
        key => (with_key_type),
        _ => Err(ErrorKind::Type(values.format.physical, key.clone()).into()),
    }
}

/// The array of 32-bit `keys` as keys of type `K`, which can number all the `entries`.
fn with_keys<K: ArrowDictionaryKeyType<Native: bytemuck::Pod>>(
    mut keys: Buffer,
    nulls: Option<NullBuffer>,
    entries: ArrayRef,
    pool: &Pool,
) -> Result<ArrayRef> {
    if size_of::<K::Native>() != size_of::<u32>() {
        let decoded = keys.typed_data::<u32>();
        let mut resized = pool.block(decoded.len() * size_of::<K::Native>())?;
        for (slot, &key) in cast_slice_mut(&mut resized).iter_mut().zip(decoded) {
            *slot = K::Native::usize_as(key as usize);
        }
        keys = resized.into_buffer();
    }
    let keys = PrimitiveArray::<K>::try_new(keys.into(), nulls)?;
    #[expect(unsafe_code)]
    // SAFETY: the key of each valid slot was checked against the dictionary as it was decoded, or
    // was handed out with its entry. `K` can number every entry, so no key has changed.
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
    let entries =
        Values::without_nulls(format, aligned, dictionary.len, dictionary.buffers(), pool);
    let array = plain::array(entries, data_type)?;
    dictionary.array.get_or_init(|| array.clone());
    Ok(array)
}

/// The keys of one batch, for a dictionary that is cut down to the entries that they name.
struct UsedKeys {
    /// The distinct keys of the valid slots, ascending, so that the entries keep their order.
    distinct: Vec<u32>,
    /// Each slot's position among those.
    renumbered: Buffer,
}

impl UsedKeys {
    fn of(keys: &Buffer, nulls: Option<&NullBuffer>, most: usize) -> Result<Self> {
        ensure_room(2 * keys.len())?;
        let keys = keys.typed_data::<u32>();
        let mut distinct = match nulls {
            Some(nulls) => nulls.valid_indices().map(|slot| keys[slot]).collect(),
            None => keys.to_vec(),
        };
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() > most {
            return Err(ErrorKind::KeyOverflow(most).into());
        }
        let position = |key| distinct.binary_search(key).unwrap_or(0) as u32;
        let renumbered = keys.iter().map(position).collect();
        Ok(Self { distinct, renumbered })
    }

    /// Those of the entries in `slots` that are used, in the format of `values`.
    fn entries(&self, slots: &[u8], buffers: Vec<Buffer>, values: &Values) -> Result<Values> {
        let width = values.format.width;
        let mut used = values.pool.block(self.distinct.len() * width)?;
        for (slot, &key) in used.chunks_exact_mut(width.max(1)).zip(&self.distinct) {
            slot.copy_from_slice(&slots[key as usize * width..][..width]);
        }
        Ok(Values::without_nulls(values.format, used, self.distinct.len(), buffers, &values.pool))
    }
}

/// Keys for byte arrays that have none, and the distinct values. If the chunk's dictionary is
/// ordered, its entries come first.
fn intern(values: &Values, data_type: &DataType) -> Result<(Buffer, Values)> {
    if !values.format.has_views() {
        return Err(ErrorKind::Type(values.format.physical, data_type.clone()).into());
    }
    let valid = values.nulls.as_ref().map(NullBuffer::inner);
    let mut present = match valid {
        Some(valid) => values.filter(valid)?,
        None => values.clone(),
    };
    let ordered_entries = values.order.as_ref().map_or(0, |order| order.len);
    ensure_room((present.len + ordered_entries) * INTERNED_BYTES + values.len * size_of::<u32>())?;
    if let Some(order) = &values.order {
        prepend_entries(order, &mut present);
    }
    let slots = present.slots.typed_data::<u128>();
    let find = |view| {
        let view = &bytemuck::cast(view);
        let (buffer, start) = views::location(view);
        &present.buffers[buffer][start..start + views::len(view)]
    };
    // Pages without a dictionary seldom repeat much, so every long value may need a place.
    let long_values = present.views().iter().filter(|view| views::len(view) > views::INLINE);
    let mut interner = Interner::default();
    interner.reserve_long(long_values.count());
    let mut keys = Vec::new();
    interner.intern_views(slots, find, &mut keys);

    // Keys are handed out in order, so each value's first slot is where the next key appears.
    let mut distinct = Vec::new();
    for (&slot, &key) in slots.iter().zip(&keys) {
        if key as usize == distinct.len() {
            distinct.push(slot);
        }
    }
    keys.drain(..ordered_entries);
    if let Some(valid) = valid {
        let dense = std::mem::replace(&mut keys, vec![0; values.len]);
        expand(size_of::<u32>(), cast_slice(&dense), Bits::from(valid), cast_slice_mut(&mut keys));
    }
    let entries =
        Values { len: distinct.len(), slots: Buffer::from_vec(distinct), nulls: None, ..present };
    Ok((Buffer::from_vec(keys), entries))
}

/// Puts the entries of `dictionary` before `values`, which are byte arrays without nulls.
fn prepend_entries(dictionary: &Dictionary, values: &mut Values) {
    let mut slots: Vec<u128> = bytemuck::pod_collect_to_vec(&dictionary.slots);
    views::rebase(cast_slice_mut(&mut slots), values.buffers.len() as u32);
    slots.extend_from_slice(values.slots.typed_data());
    values.buffers.extend(dictionary.buffers());
    values.len = slots.len();
    values.slots = Buffer::from_vec(slots);
}
