//! Validity and offsets to levels, one layer at a time from the outside in.
//!
//! Every entry starts out fully defined, and a layer lowers only those that end at it. So a layer
//! without nulls costs nothing, and a list costs a step for each list, not for each element.

use std::ops::Range;

use fearless_simd::dispatch;
use lamella_kernels::{Bitmap, Bits, bits_to_bytes, compare, expand, level};

use crate::Error;

/// One optional or repeated field on the path from a record to a leaf. Required fields add none.
#[derive(Clone, Copy, Debug)]
pub enum Layer<'a, O = i32> {
    /// A field that may be null, with a bit for each slot unless it never is.
    Optional(Option<Bits<'a>>),
    /// A list: slot `i` holds the next layer's slots `offsets[i]..offsets[i + 1]`. A list at or
    /// under a null must be empty.
    Repeated(&'a [O]),
}

/// The entries of one column. Those at the maximum definition level have a value.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Shredded {
    /// The definition level of each entry.
    pub definition: Vec<u8>,
    /// The repetition level of each entry.
    pub repetition: Vec<u8>,
}

/// The levels of the first `records` records under `layers`, outermost first.
pub fn shred(records: usize, layers: &[Layer<'_>]) -> Result<Shredded, Error> {
    let mut entries = Shredded::default();
    entries.append(0..records, layers).map(|()| entries)
}

impl Shredded {
    /// Appends the levels of `records`. After an error, what was appended means nothing.
    pub fn append<O: Copy + Into<i64>>(
        &mut self,
        records: Range<usize>,
        layers: &[Layer<'_, O>],
    ) -> Result<(), Error> {
        let full = u8::try_from(layers.len()).map_err(|_| Error::TooDeep)?;
        let start = self.definition.len();
        self.definition.resize(start + records.len(), full);
        self.repetition.resize(start + records.len(), 0);
        let mut descent =
            Descent { entries: self, start, slots: records, full, floor: 0, lists: 0 };
        for (depth, layer) in (0..full).zip(layers) {
            let outcome = match *layer {
                Layer::Optional(None) => Some(()),
                Layer::Optional(Some(valid)) => descent.optional(valid, depth),
                Layer::Repeated(offsets) => descent.repeated(offsets, depth),
            };
            outcome.ok_or(Error::BadLayer(depth.into()))?;
        }
        Ok(())
    }
}

struct Descent<'a> {
    entries: &'a mut Shredded,
    /// The first entry that is being worked on.
    start: usize,
    /// The slots of the current layer, one for each entry whose level is at least `floor`.
    slots: Range<usize>,
    floor: u8,
    /// The maximum definition level.
    full: u8,
    lists: u8,
}

impl Descent<'_> {
    fn optional(&mut self, valid: Bits<'_>, depth: u8) -> Option<()> {
        let valid = (self.slots.end <= valid.len()).then(|| valid.slice(self.slots.clone()))?;
        let definition = &mut self.entries.definition[self.start..];
        let full = self.full;
        let mut is_valid = vec![0; valid.len()];
        bits_to_bytes(valid, &mut is_valid);
        if definition.len() != is_valid.len() {
            let mut has_slot = Bitmap::default();
            let mut spaced = vec![0; definition.len()];
            compare(definition, self.floor..=full, &mut has_slot);
            expand(1, &is_valid, has_slot.bits(), &mut spaced);
            is_valid = spaced;
        }
        dispatch!(level(), _ => {
            // Entries that ended further out are already lower than `depth`.
            for (level, &is_valid) in definition.iter_mut().zip(&is_valid) {
                *level = if is_valid == 0 { depth.min(*level) } else { *level };
            }
        });
        Some(())
    }

    fn repeated<O: Copy + Into<i64>>(&mut self, offsets: &[O], depth: u8) -> Option<()> {
        let offsets = offsets.get(self.slots.start..=self.slots.end)?;
        let offset = |slot: usize| offsets[slot.min(offsets.len() - 1)].into();
        let is_sorted =
            offsets.windows(2).fold(true, |all, it| all & (it[0].into() <= it[1].into()));
        let first = usize::try_from(offset(0)).ok().filter(|_| is_sorted)?;
        let elements = first..offset(offsets.len()) as usize;

        let Shredded { definition, repetition } = &mut *self.entries;
        let outer_definition = definition.split_off(self.start);
        let outer_repetition = repetition.split_off(self.start);
        self.lists += 1;
        let most = self.start + outer_definition.len() + elements.len();
        definition.resize(most, self.full);
        repetition.resize(most, self.lists);

        // Only a list's first entry differs from the filling.
        let mut at = self.start;
        let mut slot = 0;
        let mut is_sound = true;
        for (level, repeats) in outer_definition.into_iter().zip(outer_repetition) {
            let next = slot + usize::from(level >= self.floor);
            let len = (offset(next) - offset(slot)) as usize;
            is_sound &= (len == 0) | (level == self.full);
            definition[at] = if len == 0 { level.min(depth) } else { level };
            repetition[at] = repeats;
            at += len.max(1);
            slot = next;
        }
        definition.truncate(at);
        repetition.truncate(at);
        self.slots = elements;
        self.floor = depth + 1;
        is_sound.then_some(())
    }
}
