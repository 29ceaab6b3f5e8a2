//! Levels to validity and offsets. Each question is a comparison of all entries at once.

use lamella_kernels::{Bitmap, compare, ranks};

use crate::Error;

/// The definition and repetition level of each entry of one column, for whole records.
#[derive(Clone, Copy, Debug)]
pub struct Levels<'a> {
    /// Absent if every entry has a value.
    definition: Option<&'a [u8]>,
    repetition: Option<&'a [u8]>,
    len: usize,
}

/// A depth of list nesting: the records themselves, or the elements of one list.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Scope {
    /// The repetition level of the list's repeated field. For the innermost list, `u8::MAX` means
    /// the same and saves a pass.
    pub repetition: u8,
    /// The definition level at which the list has an element.
    pub definition: u8,
}

impl Scope {
    /// Outside every list: one slot for each record.
    pub const RECORDS: Self = Self { repetition: 0, definition: 0 };
}

impl<'a> Levels<'a> {
    /// The levels of a column. One that is in no list has no `repetition` levels.
    pub fn new(definition: &'a [u8], repetition: Option<&'a [u8]>) -> Result<Self, Error> {
        Self::checked(Some(definition), repetition, definition.len())
    }

    /// The levels of a column with no null or empty list: every definition level is the maximum.
    pub fn fully_defined(repetition: &'a [u8]) -> Result<Self, Error> {
        Self::checked(None, Some(repetition), repetition.len())
    }

    fn checked(
        definition: Option<&'a [u8]>,
        repetition: Option<&'a [u8]>,
        len: usize,
    ) -> Result<Self, Error> {
        match repetition {
            _ if i32::try_from(len).is_err() => Err(Error::TooManyEntries),
            Some(repetition) if repetition.len() != len => {
                Err(Error::Unpaired { definition: len, repetition: repetition.len() })
            }
            Some([1..=u8::MAX, ..]) => Err(Error::StartsInsideRecord),
            _ => Ok(Self { definition, repetition, len }),
        }
    }

    /// The entries that begin a new slot in the arrays of `scope`.
    pub fn slots(self, scope: Scope) -> Slots<'a> {
        let mut starts = self.defined(scope.definition);
        if let Some(repetition) = self.repetition.filter(|_| scope.repetition < u8::MAX) {
            let mut new = Bitmap::with_capacity(repetition.len());
            compare(repetition, 0..=scope.repetition, &mut new);
            starts.intersect(new.bits());
        }
        Slots { levels: self, scope, len: starts.bits().count_ones(), starts }
    }

    fn defined(self, level: u8) -> Bitmap {
        let mut defined = Bitmap::with_capacity(self.len);
        match self.definition.filter(|_| level > 0) {
            Some(definition) => compare(definition, level..=u8::MAX, &mut defined),
            None => defined.push_ones(self.len),
        }
        defined
    }
}

/// The slots of one [`Scope`], which every struct, list and leaf at that depth shares.
#[derive(Clone, Debug)]
pub struct Slots<'a> {
    levels: Levels<'a>,
    scope: Scope,
    starts: Bitmap,
    len: usize,
}

impl Slots<'_> {
    /// The number of slots.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no slots.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// For a field that is present from level `definition` up, a bit for each slot: set where the
    /// field is not null. `None` if it is null nowhere.
    pub fn validity(&self, definition: u8) -> Option<Bitmap> {
        if definition <= self.scope.definition || self.levels.definition.is_none() {
            return None;
        }
        let mut validity = self.levels.defined(definition);
        if self.len < self.starts.len() {
            let defined = std::mem::replace(&mut validity, Bitmap::with_capacity(self.len));
            validity.extend_selected(defined.bits(), self.starts.bits());
        }
        (validity.bits().count_ones() < self.len).then_some(validity)
    }

    /// For a list in these slots, where each one's `elements` begin, and then where the last ends.
    ///
    /// # Panics
    /// If `elements` comes from levels of another length.
    pub fn offsets(&self, elements: &Slots<'_>) -> Vec<i32> {
        ranks(elements.starts.bits(), self.starts.bits())
    }
}
