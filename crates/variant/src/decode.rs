//! Reading values. An array or an object reads what is nested in it only when that is asked for.

use std::fmt;

use crate::error::Error;
use crate::metadata::Metadata;
use crate::table::{self, Table};
use crate::value::{Array, Object, Variant, basic_type};
use crate::{MAX_DEPTH, primitive};

impl<'a> Variant<'a> {
    /// Reads the outermost level of `value`. What is nested in it is read when it is asked for.
    #[inline]
    pub fn new(metadata: &'a [u8], value: &'a [u8]) -> Result<Self, Error> {
        Self::with_metadata(Metadata::parse(metadata)?.0, value)
    }

    /// Reads `value` with metadata that is already parsed, as when many values share it.
    #[inline]
    pub fn with_metadata(metadata: Metadata<'a>, mut value: &'a [u8]) -> Result<Self, Error> {
        Self::take(metadata, &mut value, 0)
    }

    /// Splits one value off the front of `input`.
    pub(crate) fn take(
        metadata: Metadata<'a>,
        input: &mut &'a [u8],
        depth: usize,
    ) -> Result<Self, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let first = table::take(input, 1)?[0];
        let header = first >> 2;
        match first & 3 {
            basic_type::PRIMITIVE => primitive::take(header, input),
            basic_type::SHORT_STRING => {
                Ok(Self::String(str::from_utf8(table::take(input, header.into())?)?))
            }
            basic_type::OBJECT => Object::take(metadata, header, input, depth).map(Self::Object),
            _ => Array::take(metadata, header, input, depth).map(Self::Array),
        }
    }

    /// Checks all that is nested in the value.
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Array(array) => {
                for element in array.iter() {
                    element?.validate()?;
                }
            }
            Self::Object(object) => {
                object.check_names()?;
                for field in object.iter() {
                    let (_, value) = &field?;
                    value.validate()?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Two bits of a header that give a table's width.
fn width(bits: u8) -> usize {
    usize::from(bits & 3) + 1
}

/// Splits the number of elements or fields off the front of `input`.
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
        if index >= self.len {
            return Ok(None);
        }
        let (value, _) = self.element_and_size(index)?;
        Ok(Some(value))
    }

    /// The elements in order.
    pub fn iter(&self) -> impl Iterator<Item = Result<Variant<'a>, Error>> {
        // Values that shared their bytes would let a small input unfold without bound.
        let mut room = self.values.len();
        (0..self.len).map(move |index| {
            let (value, size) = self.element_and_size(index)?;
            room = room.checked_sub(size).ok_or(Error::Overlap)?;
            Ok(value)
        })
    }

    /// The element at `index`, and how many bytes it takes.
    fn element_and_size(&self, index: usize) -> Result<(Variant<'a>, usize), Error> {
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

    fn sorted_fields(&self) -> Result<Vec<(&'a str, Variant<'a>)>, Error> {
        let mut fields = self.iter().collect::<Result<Vec<_>, _>>()?;
        fields.sort_by_key(|&(name, _)| name);
        Ok(fields)
    }

    /// Fails if two fields have one name.
    pub(crate) fn check_names(&self) -> Result<(), Error> {
        if self.names().is_sorted_by(|a, b| matches!((a, b), (Ok(a), Ok(b)) if a < b)) {
            return Ok(());
        }
        let mut names = self.names().collect::<Result<Vec<_>, _>>()?;
        names.sort_unstable();
        match names.array_windows().find(|[first, second]| first == second) {
            Some([name, _]) => Err(Error::DuplicateField((*name).to_owned())),
            None => Ok(()),
        }
    }
}

impl PartialEq for Array<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl PartialEq for Object<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.sorted_fields() == other.sorted_fields()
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
