//! Arrays and objects.

use std::fmt;

use crate::table::{self, Table};
use crate::{Error, Metadata, Variant};

/// A list of values.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    metadata: Metadata<'a>,
    len: usize,
    offsets: Table<'a>,
    values: &'a [u8],
    depth: usize,
}

/// Named values. Some writers do not sort the names by their bytes, so no order is relied on.
#[derive(Clone, Copy)]
pub struct Object<'a> {
    ids: Table<'a>,
    values: Array<'a>,
}

/// Two bits of a header that give a table's width.
fn width(bits: u8) -> usize {
    usize::from(bits & 3) + 1
}

fn count(input: &mut &[u8], is_large: bool) -> Result<usize, Error> {
    table::number(input, if is_large { 4 } else { 1 })
}

impl<'a> Array<'a> {
    pub(crate) fn take(
        metadata: Metadata<'a>,
        header: u8,
        input: &mut &'a [u8],
        depth: usize,
    ) -> Result<Self, Error> {
        let len = count(input, header & 0b100 != 0)?;
        Self::take_values(metadata, header, len, input, depth)
    }

    fn take_values(
        metadata: Metadata<'a>,
        header: u8,
        len: usize,
        input: &mut &'a [u8],
        depth: usize,
    ) -> Result<Self, Error> {
        let offsets = Table::take(input, len.saturating_add(1), width(header))?;
        Ok(Self { metadata, len, offsets, values: table::take(input, offsets.get(len))?, depth })
    }

    /// How many elements there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The element at `index`.
    pub fn get(&self, index: usize) -> Result<Option<Variant<'a>>, Error> {
        (index < self.len).then(|| Ok(self.sized(index)?.0)).transpose()
    }

    /// The elements in order.
    pub fn iter(&self) -> impl Iterator<Item = Result<Variant<'a>, Error>> {
        // Values that shared their bytes would let a small input unfold without bound.
        let mut room = self.values.len();
        (0..self.len).map(move |index| {
            let (value, size) = self.sized(index)?;
            room = room.checked_sub(size).ok_or(Error::Overlap)?;
            Ok(value)
        })
    }

    fn sized(&self, index: usize) -> Result<(Variant<'a>, usize), Error> {
        let bytes = self.values.get(self.offsets.get(index)..).ok_or(Error::Truncated)?;
        let mut rest = bytes;
        let value = Variant::take(self.metadata, &mut rest, self.depth + 1)?;
        Ok((value, bytes.len() - rest.len()))
    }
}

impl<'a> Object<'a> {
    pub(crate) fn take(
        metadata: Metadata<'a>,
        header: u8,
        input: &mut &'a [u8],
        depth: usize,
    ) -> Result<Self, Error> {
        let len = count(input, header & 0b1_0000 != 0)?;
        let ids = Table::take(input, len, width(header >> 2))?;
        Ok(Self { ids, values: Array::take_values(metadata, header, len, input, depth)? })
    }

    /// How many fields there are.
    pub fn len(&self) -> usize {
        self.values.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value of the field `name`.
    pub fn get(&self, name: &str) -> Result<Option<Variant<'a>>, Error> {
        for (index, found) in self.names().enumerate() {
            if found? == name {
                return self.values.get(index);
            }
        }
        Ok(None)
    }

    /// The names and values, in their stored order.
    pub fn iter(&self) -> impl Iterator<Item = Result<(&'a str, Variant<'a>), Error>> {
        self.names().zip(self.values.iter()).map(|(name, value)| Ok((name?, value?)))
    }

    fn names(&self) -> impl Iterator<Item = Result<&'a str, Error>> {
        (0..self.len()).map(|index| self.values.metadata.name(self.ids.get(index)))
    }

    /// Fails if two fields have one name.
    pub(crate) fn check_names(&self) -> Result<(), Error> {
        if self.names().is_sorted_by(|a, b| matches!((a, b), (Ok(a), Ok(b)) if a < b)) {
            return Ok(());
        }
        let mut names = self.names().collect::<Result<Vec<_>, _>>()?;
        names.sort_unstable();
        let twice = names.array_windows().find(|[a, b]| a == b);
        twice.map_or(Ok(()), |[name, _]| Err(Error::DuplicateField((*name).to_owned())))
    }
}

impl PartialEq for Array<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|object| {
            let mut fields = object.iter().collect::<Result<Vec<_>, _>>()?;
            fields.sort_by_key(|&(name, _)| name);
            Ok::<_, Error>(fields)
        });
        ours == theirs
    }
}

impl fmt::Debug for Array<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl fmt::Debug for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
