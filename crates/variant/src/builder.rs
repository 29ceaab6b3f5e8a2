//! Building values.

use crate::metadata::Names;
use crate::value::basic_type::{ARRAY, OBJECT};
use crate::{Error, MAX_DEPTH, Variant, primitive, table};

/// Encodes one value after another, in the same buffers.
#[derive(Debug, Default)]
pub struct Builder {
    names: Names,
    metadata: Vec<u8>,
    value: Vec<u8>,
    /// The entries of the containers that are open, outermost first.
    entries: Vec<Entry>,
    depth: usize,
}

/// An element or a field that has been written.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The number of a field's name. It is 0 for an element of an array.
    id: usize,
    /// Where its value starts in [`Builder::value`].
    start: usize,
}

/// The place for one value. Left unused, it holds null.
#[derive(Debug)]
pub struct Slot<'b>(&'b mut Builder);

/// An array that is being built.
#[derive(Debug)]
pub struct Elements<'b>(&'b mut Builder);

/// An object that is being built.
#[derive(Debug)]
pub struct Fields<'b>(&'b mut Builder);

impl Builder {
    /// The metadata and the value of what `write` puts in the slot.
    pub fn build<E: From<Error>>(
        &mut self,
        write: impl FnOnce(Slot<'_>) -> Result<(), E>,
    ) -> Result<(&[u8], &[u8]), E> {
        self.names.clear();
        self.metadata.clear();
        self.value.clear();
        self.entries.clear();
        self.entry(0, write)?;
        self.names.write(&mut self.metadata)?;
        Ok((&self.metadata, &self.value))
    }

    /// Adds a value to the open container, or on failure leaves that as it was.
    fn entry<E: From<Error>>(
        &mut self,
        id: usize,
        write: impl FnOnce(Slot<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.depth > MAX_DEPTH {
            return Err(Error::TooDeep.into());
        }
        let start = self.value.len();
        let entries = self.entries.len();
        self.depth += 1;
        let written = write(Slot(self));
        self.depth -= 1;
        self.entries.truncate(entries);
        if written.is_err() {
            self.value.truncate(start);
            return written;
        }
        if self.value.len() == start {
            primitive::write(&Variant::Null, &mut self.value)?;
        }
        self.entries.push(Entry { id, start });
        Ok(())
    }

    /// Writes a container's values, and then its header before them, once the sizes are known.
    fn container<E: From<Error>>(
        &mut self,
        basic_type: u8,
        write: impl FnOnce(&mut Self) -> Result<(), E>,
    ) -> Result<(), E> {
        let start = self.value.len();
        let first = self.entries.len();
        let written = write(self).and_then(|()| Ok(self.close(basic_type, start, first)?));
        if written.is_err() {
            self.value.truncate(start);
        }
        written
    }

    /// Puts the header of a container before its values, which are those from the byte `start` and
    /// the entry `first` on.
    fn close(&mut self, basic_type: u8, start: usize, first: usize) -> Result<(), Error> {
        let Self { names, value, entries, .. } = self;
        let entries = &mut entries[first..];
        let size = value.len() - start;
        let offset_width = table::width_of(size)?;
        let is_large = entries.len() > 255;
        let id_width = table::width_of(entries.iter().map(|entry| entry.id).max().unwrap_or(0))?;
        let header = match basic_type {
            OBJECT => u8::from(is_large) << 4 | (id_width - 1) << 2 | (offset_width - 1),
            _ => u8::from(is_large) << 2 | (offset_width - 1),
        };

        value.push(header << 2 | basic_type);
        table::write([entries.len()], if is_large { 4 } else { 1 }, value);
        if basic_type == OBJECT {
            entries.sort_unstable_by_key(|entry| names.get(entry.id));
            if let Some([twice, _]) = entries.array_windows().find(|[a, b]| a.id == b.id) {
                return Err(Error::DuplicateField(names.get(twice.id).to_owned()));
            }
            table::write(entries.iter().map(|entry| entry.id), id_width, value);
        }
        let offsets = entries.iter().map(|entry| entry.start - start);
        table::write(offsets.chain([size]), offset_width, value);
        // The header was appended after the values, and now moves before them.
        value[start..].rotate_left(size);
        Ok(())
    }
}

impl Slot<'_> {
    /// Puts a primitive here, or a copy of an array or object.
    pub fn set(self, value: &Variant<'_>) -> Result<(), Error> {
        match value {
            Variant::Array(array) => self.array(|elements| {
                for element in array.iter() {
                    elements.push(|slot| slot.set(&element?))?;
                }
                Ok(())
            }),
            Variant::Object(object) => self.object(|fields| {
                for field in object.iter() {
                    let (name, value) = &field?;
                    fields.push(name, |slot| slot.set(value))?;
                }
                Ok(())
            }),
            _ => primitive::write(value, &mut self.0.value),
        }
    }

    /// Puts an array here.
    pub fn array<E: From<Error>>(
        self,
        write: impl FnOnce(&mut Elements<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.0.container(ARRAY, |builder| write(&mut Elements(builder)))
    }

    /// Puts an object here.
    pub fn object<E: From<Error>>(
        self,
        write: impl FnOnce(&mut Fields<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.0.container(OBJECT, |builder| write(&mut Fields(builder)))
    }
}

impl Elements<'_> {
    /// Adds an element.
    pub fn push<E: From<Error>>(
        &mut self,
        write: impl FnOnce(Slot<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.0.entry(0, write)
    }
}

impl Fields<'_> {
    /// Adds a field. Any order will do.
    pub fn push<E: From<Error>>(
        &mut self,
        name: &str,
        write: impl FnOnce(Slot<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let id = self.0.names.id(name);
        self.0.entry(id, write)
    }
}
