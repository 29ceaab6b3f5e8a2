//! The dictionary of the open chunk, and the open page's indexes into it.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::ArrayRef;
use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use lamella_dictionary::{Interner, NumberInterner};
use lamella_kernels::{Bitmap, Bits};
use lamella_rle_hybrid::BitWidth;
use lamella_schema::PhysicalType;

use crate::Workspace;
use crate::page::Body;
use crate::statistics::Bounds;
use crate::values::{Slice, Strings, each_key};

#[derive(Debug)]
pub(crate) struct Dictionary {
    entries: Entries,
    pub indexes: Vec<u32>,
    /// The Arrow dictionary that was last taken in, and the index of each of its entries.
    adopted: Option<(ArrayRef, Vec<u32>)>,
}

#[derive(Debug)]
enum Entries {
    Narrow(NumberInterner<u32>),
    Wide(NumberInterner<u64>),
    Fixed(Interner),
    Variable(Interner),
}

impl Dictionary {
    /// `None` for booleans, whose dictionaries readers refuse.
    pub fn new(physical_type: PhysicalType) -> Option<Self> {
        let entries = match physical_type {
            PhysicalType::Boolean => return None,
            PhysicalType::Int32 | PhysicalType::Float => Entries::Narrow(NumberInterner::default()),
            PhysicalType::Int64 | PhysicalType::Double => Entries::Wide(NumberInterner::default()),
            PhysicalType::ByteArray => Entries::Variable(Interner::default()),
            _ => Entries::Fixed(Interner::default()),
        };
        Some(Self { entries, indexes: Vec::new(), adopted: None })
    }

    pub fn len(&self) -> usize {
        match &self.entries {
            Entries::Narrow(numbers) => numbers.entries().len(),
            Entries::Wide(numbers) => numbers.entries().len(),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.entries().len(),
        }
    }

    pub fn entry(&self, index: usize) -> &[u8] {
        match &self.entries {
            Entries::Narrow(numbers) => bytemuck::bytes_of(&numbers.entries()[index]),
            Entries::Wide(numbers) => bytemuck::bytes_of(&numbers.entries()[index]),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.entry(index),
        }
    }

    fn joined(&self) -> &[u8] {
        match &self.entries {
            Entries::Narrow(numbers) => cast_slice(numbers.entries()),
            Entries::Wide(numbers) => cast_slice(numbers.entries()),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.bytes(),
        }
    }

    /// The size of its page before compression.
    pub fn plain_bytes(&self) -> usize {
        let has_lengths = matches!(self.entries, Entries::Variable(_));
        self.joined().len() + if has_lengths { 4 * self.len() } else { 0 }
    }

    /// Appends the first `len` entries in PLAIN.
    pub fn encode_entries(&self, len: usize, body: &mut Body) {
        if let Entries::Variable(interner) = &self.entries {
            let outcome =
                lamella_plain::byte_array::encode(interner.entries().take(len), &mut body.bytes);
            return outcome.expect("a page is under 2 GiB");
        }
        let width = self.joined().len() / self.len().max(1);
        body.bytes.extend_from_slice(&self.joined()[..len * width]);
    }

    /// The least width that holds any index.
    pub fn width(&self) -> BitWidth {
        BitWidth::of(self.len().saturating_sub(1) as u64)
    }

    /// Adds an index for each of `values`.
    pub fn intern(&mut self, values: Slice<'_>, bounds: Option<&Bounds>) {
        fn ends<T: Pod>(bounds: Option<&Bounds>) -> Option<(T, T)> {
            bounds.map(|it| (pod_read_unaligned(&it.min.bytes), pod_read_unaligned(&it.max.bytes)))
        }
        let indexes = &mut self.indexes;
        match (&mut self.entries, values) {
            (Entries::Narrow(numbers), Slice::Fixed { bytes, .. }) => {
                numbers.intern_all(cast_slice(bytes), ends(bounds), indexes);
            }
            (Entries::Wide(numbers), Slice::Fixed { bytes, .. }) => {
                numbers.intern_all(cast_slice(bytes), ends(bounds), indexes);
            }
            (Entries::Fixed(interner), Slice::Fixed { width, bytes, .. }) => {
                let starts = (0..bytes.len()).step_by(width);
                indexes.extend(starts.map(|at| interner.intern_within(bytes, at..at + width)));
            }
            (Entries::Variable(interner), Slice::Variable { offsets, bytes }) => {
                let ranges = offsets.windows(2).map(|pair| pair[0] as usize..pair[1] as usize);
                indexes.extend(ranges.map(|range| interner.intern_within(bytes, range)));
            }
            _ => unreachable!("a column's values and dictionary have one type"),
        }
    }

    /// Adds an index for each `present` value in `slots` of an array of strings, with no copy of
    /// the values, and returns the sum of their lengths.
    pub fn intern_strings(
        &mut self,
        array: &ArrayRef,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) -> usize {
        let Self { entries: Entries::Variable(interner), indexes, adopted } = self else {
            unreachable!("only byte arrays are interned directly")
        };
        match (Strings::of(array), adopted) {
            (Strings::Dictionary { keys, entries }, Some((known, renumbered)))
                if std::ptr::addr_eq(entries, Arc::as_ptr(known)) =>
            {
                let mut sum = 0;
                each_key(keys, slots, present, |key| {
                    indexes.push(renumbered[key]);
                    sum += interner.entry(renumbered[key] as usize).len();
                });
                sum
            }
            (strings, _) => strings.intern(slots, present, interner, indexes, workspace),
        }
    }

    /// Takes in all the `entries` of an Arrow dictionary of strings, so that categories keep
    /// their order, unless they have more than `limit` bytes.
    pub fn adopt(&mut self, entries: &ArrayRef, limit: usize, workspace: &mut Workspace) {
        let Entries::Variable(interner) = &mut self.entries else { return };
        if self.adopted.as_ref().is_some_and(|(known, _)| Arc::ptr_eq(known, entries))
            || !Self::could_adopt(entries, limit)
        {
            return;
        }
        let mut dense = Vec::new();
        let all = 0..entries.len();
        let valid = entries.nulls().map(|nulls| crate::leaves::bits(nulls.inner()));
        Strings::of(entries).intern(all.clone(), valid, interner, &mut dense, workspace);
        let mut dense = dense.into_iter();
        let renumbered = all.map(|key| entries.is_valid(key).then(|| dense.next()).flatten());
        self.adopted = Some((entries.clone(), renumbered.map(Option::unwrap_or_default).collect()));
    }

    pub fn could_adopt(entries: &ArrayRef, limit: usize) -> bool {
        let room = limit.checked_sub(4 * entries.len());
        room.is_some_and(|room| Strings::of(entries).bytes(0..entries.len()) <= room)
    }

    /// The least and greatest of the open page's strings, found among the entries that it uses.
    pub fn extremes(&self) -> Option<[&[u8]; 2]> {
        let mut distinct = Vec::new();
        let used = if self.indexes.len() < self.len() / 8 {
            &self.indexes
        } else {
            let mut is_used = vec![0; self.len()];
            let mut used = Bitmap::default();
            self.indexes.iter().for_each(|&index| is_used[index as usize] = 1);
            lamella_kernels::compare(&is_used, 1..=1, &mut used);
            used.bits().for_each_one(|index| distinct.push(index as u32));
            &distinct
        };
        lamella_kernels::byte_extremes(used.len(), false, |at| {
            let entry = self.entry(used[at] as usize);
            (entry, entry.len())
        })
    }
}
