//! The distinct values of the open chunk, and the open page's indexes into them.

use std::ops::Range;

use arrow_buffer::ArrowNativeType;
use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use lamella_dictionary::{Interner, NumberInterner};
use lamella_kernels::{Bitmap, Bits, POSITIONS_SLACK};
use lamella_plain::byte_array::PREFIX;
use lamella_rle_hybrid::BitWidth;
use lamella_schema::PhysicalType;

use super::arrow_keys::KeyMap;
use crate::statistics::Bounds;
use crate::strings::{Strings, locate_long_view, present_views, total_view_length};
use crate::values::ValueSlice;
use crate::workspace::{PageBody, Workspace};

#[derive(Debug)]
pub(crate) struct Dictionary {
    entries: Entries,
    /// An index for each value of the open page.
    pub indexes: Vec<u32>,
    /// For the Arrow dictionary that the last batch had.
    key_map: Option<KeyMap>,
}

#[derive(Debug)]
enum Entries {
    FourBytes(NumberInterner<u32>),
    EightBytes(NumberInterner<u64>),
    Fixed(Interner),
    Variable(Interner),
}

impl Dictionary {
    /// `None` for booleans, whose dictionaries readers refuse.
    pub fn new(physical_type: PhysicalType) -> Option<Self> {
        let entries = match physical_type {
            PhysicalType::Boolean => return None,
            PhysicalType::Int32 | PhysicalType::Float => Entries::FourBytes(Default::default()),
            PhysicalType::Int64 | PhysicalType::Double => Entries::EightBytes(Default::default()),
            PhysicalType::ByteArray => Entries::Variable(Interner::default()),
            _ => Entries::Fixed(Interner::default()),
        };
        Some(Self { entries, indexes: Vec::new(), key_map: None })
    }

    pub fn len(&self) -> usize {
        match &self.entries {
            Entries::FourBytes(numbers) => numbers.entries().len(),
            Entries::EightBytes(numbers) => numbers.entries().len(),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.entries().len(),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.len()).map(|index| match &self.entries {
            Entries::FourBytes(numbers) => bytemuck::bytes_of(&numbers.entries()[index]),
            Entries::EightBytes(numbers) => bytemuck::bytes_of(&numbers.entries()[index]),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.entry(index),
        })
    }

    /// The bytes of all the entries, without their lengths.
    fn joined(&self) -> &[u8] {
        match &self.entries {
            Entries::FourBytes(numbers) => cast_slice(numbers.entries()),
            Entries::EightBytes(numbers) => cast_slice(numbers.entries()),
            Entries::Fixed(interner) | Entries::Variable(interner) => interner.bytes(),
        }
    }

    /// The size of its page before compression.
    pub fn plain_bytes(&self) -> usize {
        match self.entries {
            Entries::Variable(_) => self.joined().len() + PREFIX * self.len(),
            _ => self.joined().len(),
        }
    }

    /// Appends the first `len` entries in PLAIN.
    pub fn encode_entries(&self, len: usize, body: &mut PageBody) {
        if let Entries::Variable(interner) = &self.entries {
            let entries = interner.entries().take(len);
            lamella_plain::byte_array::encode(entries, &mut body.bytes)
                .expect("a value is under 2 GiB");
        } else {
            let width = self.joined().len() / self.len().max(1);
            body.bytes.extend_from_slice(&self.joined()[..len * width]);
        }
    }

    /// The least width that holds any index.
    pub fn index_width(&self) -> BitWidth {
        BitWidth::of(self.len().saturating_sub(1) as u64)
    }

    /// Adds an index for each of `values`. Their `bounds` speed that up for integers.
    pub fn intern(&mut self, values: ValueSlice<'_>, bounds: Option<&Bounds>) {
        fn as_numbers<T: Pod>(bounds: &Bounds) -> (T, T) {
            (pod_read_unaligned(&bounds.min.bytes), pod_read_unaligned(&bounds.max.bytes))
        }
        let indexes = &mut self.indexes;
        match (&mut self.entries, values) {
            (Entries::FourBytes(numbers), ValueSlice::Fixed { bytes, .. }) => {
                numbers.intern_all(cast_slice(bytes), bounds.map(as_numbers), indexes);
            }
            (Entries::EightBytes(numbers), ValueSlice::Fixed { bytes, .. }) => {
                numbers.intern_all(cast_slice(bytes), bounds.map(as_numbers), indexes);
            }
            (Entries::Fixed(interner), ValueSlice::Fixed { width, bytes, .. }) => {
                let starts = (0..bytes.len()).step_by(width);
                indexes.extend(starts.map(|at| interner.intern_within(bytes, at..at + width)));
            }
            (Entries::Variable(interner), ValueSlice::Variable { starts, bytes }) => {
                let range = |at: usize| starts[at] as usize + PREFIX..starts[at + 1] as usize;
                intern_each(interner, bytes, (0..values.len()).map(range), indexes);
            }
            _ => unreachable!("a column's values and dictionary have one type"),
        }
    }

    /// Adds an index for each `present` value in `slots` of an Arrow array, with no copy of the
    /// values, and returns the sum of their lengths.
    pub fn intern_strings(
        &mut self,
        strings: Strings<'_>,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) -> usize {
        let Self { entries: Entries::Variable(interner), indexes, key_map } = self else {
            unreachable!("only byte arrays are interned directly")
        };
        match strings {
            Strings::Dictionary { keys, entries } => {
                KeyMap::of(key_map, entries).translate(keys, slots, present, interner, indexes)
            }
            Strings::Views(views, buffers) => {
                let views = present_views(&views[slots], present, workspace);
                let find = |view| {
                    let (buffer, range) = locate_long_view(view, buffers);
                    &buffer[range]
                };
                interner.intern_views(views, find, indexes);
                total_view_length(views)
            }
            Strings::Offsets(offsets, bytes) => {
                let offsets = &offsets[slots.start..=slots.end];
                intern_between(interner, bytes, offsets, present, indexes)
            }
            Strings::LargeOffsets(offsets, bytes) => {
                let offsets = &offsets[slots.start..=slots.end];
                intern_between(interner, bytes, offsets, present, indexes)
            }
        }
    }

    /// The map from the keys of the Arrow dictionary `entries`, and the interner that it feeds.
    pub fn key_map(&mut self, entries: &dyn arrow_array::Array) -> (&mut KeyMap, &mut Interner) {
        let Entries::Variable(interner) = &mut self.entries else {
            unreachable!("only dictionaries of byte arrays are left packed")
        };
        (KeyMap::of(&mut self.key_map, entries), interner)
    }

    /// The least and greatest of the open page's byte arrays, found among the entries that it uses.
    pub fn extremes(&self) -> Option<[&[u8]; 2]> {
        let Entries::Variable(interner) = &self.entries else { return None };
        let distinct;
        let used = if self.indexes.len() < self.len() / 8 {
            &self.indexes
        } else {
            distinct = self.distinct_indexes();
            &distinct
        };
        lamella_kernels::byte_extremes(used.len(), false, |position| {
            interner.entry_onward(used[position] as usize)
        })
    }

    fn distinct_indexes(&self) -> Vec<u32> {
        let mut is_used = vec![0u8; self.len()];
        for &index in &self.indexes {
            is_used[index as usize] = 1;
        }
        let mut used = Bitmap::default();
        lamella_kernels::compare(&is_used, 1..=1, &mut used);
        let mut distinct = Vec::new();
        used.bits().for_each_one(|index| distinct.push(index as u32));
        distinct
    }
}

/// Interns the `present` values between `offsets`, and returns the sum of their lengths.
fn intern_between<Offset: ArrowNativeType>(
    interner: &mut Interner,
    bytes: &[u8],
    offsets: &[Offset],
    present: Option<Bits<'_>>,
    indexes: &mut Vec<u32>,
) -> usize {
    let range = |ends: &[Offset]| ends[0].as_usize()..ends[1].as_usize();
    let Some(present) = present else {
        return intern_each(interner, bytes, offsets.windows(2).map(range), indexes);
    };
    let mut slots = vec![0; present.len() + POSITIONS_SLACK];
    let count = present.positions(&mut slots);
    let ranges = slots[..count].iter().map(|&slot| range(&offsets[slot as usize..]));
    intern_each(interner, bytes, ranges, indexes)
}

/// Interns the values at `ranges` of `bytes`, and returns the sum of their lengths.
fn intern_each(
    interner: &mut Interner,
    bytes: &[u8],
    mut ranges: impl ExactSizeIterator<Item = Range<usize>>,
    indexes: &mut Vec<u32>,
) -> usize {
    /// So many ranges stay in the first-level cache.
    const BLOCK: usize = 512;
    let mut block = Vec::with_capacity(ranges.len().min(BLOCK));
    let mut length = 0;
    while ranges.len() > 0 {
        block.clear();
        block.extend(ranges.by_ref().take(BLOCK));
        length += block.iter().map(|range| range.end - range.start).sum::<usize>();
        interner.intern_ranges(bytes, &block, indexes);
    }
    length
}
