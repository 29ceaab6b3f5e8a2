//! Just enough of FlatBuffers to read an Arrow schema in place.
//!
//! ```text
//! table    an i32 that leads back to its vtable, then its fields
//! vtable   its own size, the table's size, then where each field is in the table (u16; 0 if absent)
//! vector   a u32 count, then the elements; a string is a vector of bytes
//! ```
//!
//! A field that is a table, a vector or a string holds the u32 distance forward to it. Every read is
//! checked, and one that fails gives `None`, as an absent field does.

use std::cell::Cell;

/// The size of a distance or a count.
const WORD: usize = 4;
/// Tables can share their parts, which would let a small buffer stand for a vast one. So reading
/// stops after this many times the buffer's length.
const MOST_EXPANSION: usize = 64;

/// The bytes of one flatbuffer.
pub(crate) struct Flatbuffer<'a> {
    bytes: &'a [u8],
    /// How many more bytes of strings and vectors may be walked.
    allowance: Cell<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    buffer: &'a Flatbuffer<'a>,
    start: usize,
}

/// A vector of tables.
#[derive(Clone, Copy)]
pub(crate) struct Tables<'a> {
    buffer: &'a Flatbuffer<'a>,
    first: usize,
    len: usize,
}

impl<'a> Flatbuffer<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, allowance: Cell::new(bytes.len().saturating_mul(MOST_EXPANSION)) }
    }

    /// The table that the word at `position` leads to.
    pub(crate) fn table_from(&'a self, position: usize) -> Option<Table<'a>> {
        Some(Table { buffer: self, start: self.follow(position)? })
    }

    fn read<const N: usize>(&self, position: usize) -> Option<[u8; N]> {
        self.bytes.get(position..)?.first_chunk().copied()
    }

    fn word(&self, position: usize) -> Option<usize> {
        self.read(position).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn follow(&self, position: usize) -> Option<usize> {
        position.checked_add(self.word(position)?)
    }

    /// Where the elements start and their count, for the vector that `position` leads to.
    fn vector_from(&self, position: usize, element_size: usize) -> Option<(usize, usize)> {
        let start = self.follow(position)?;
        let len = self.word(start)?;
        let first = start + WORD;
        let fits = len <= (self.bytes.len() - first) / element_size;
        fits.then_some((first, len))
    }

    fn spend(&self, bytes: usize) -> Option<()> {
        self.allowance.set(self.allowance.get().checked_sub(bytes)?);
        Some(())
    }
}

impl<'a> Table<'a> {
    /// Where the field numbered `id` is.
    fn field(self, id: usize) -> Option<usize> {
        let back = i32::from_le_bytes(self.buffer.read(self.start)?);
        let vtable = self.start.checked_add_signed((back as isize).checked_neg()?)?;
        let entry = |offset| self.buffer.read(vtable.checked_add(offset)?).map(u16::from_le_bytes);
        let offset = WORD + 2 * id;
        if offset >= usize::from(entry(0)?) {
            return None;
        }
        let place = entry(offset).filter(|&place| place != 0)?;
        Some(self.start + usize::from(place))
    }

    pub(crate) fn byte(self, id: usize) -> Option<u8> {
        self.buffer.read(self.field(id)?).map(u8::from_le_bytes)
    }

    pub(crate) fn flag(self, id: usize) -> bool {
        self.byte(id).is_some_and(|byte| byte != 0)
    }

    pub(crate) fn short(self, id: usize) -> Option<i16> {
        self.buffer.read(self.field(id)?).map(i16::from_le_bytes)
    }

    pub(crate) fn int(self, id: usize) -> Option<i32> {
        self.buffer.read(self.field(id)?).map(i32::from_le_bytes)
    }

    pub(crate) fn string(self, id: usize) -> Option<&'a str> {
        let (first, len) = self.buffer.vector_from(self.field(id)?, 1)?;
        self.buffer.spend(len)?;
        str::from_utf8(&self.buffer.bytes[first..first + len]).ok()
    }

    pub(crate) fn table(self, id: usize) -> Option<Table<'a>> {
        self.buffer.table_from(self.field(id)?)
    }

    pub(crate) fn tables(self, id: usize) -> Option<Tables<'a>> {
        let (first, len) = self.buffer.vector_from(self.field(id)?, WORD)?;
        Some(Tables { buffer: self.buffer, first, len })
    }
}

impl<'a> Tables<'a> {
    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn get(self, index: usize) -> Option<Table<'a>> {
        if index >= self.len {
            return None;
        }
        self.buffer.table_from(self.first + index * WORD)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Table<'a>> {
        (0..self.len).map_while(move |index| {
            self.buffer.spend(WORD)?;
            self.get(index)
        })
    }
}
