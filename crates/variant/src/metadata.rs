//! The dictionary of field names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::Error;
use crate::table::{self, Table};

const VERSION: u8 = 1;

/// The field names that a value's objects refer to by number.
#[derive(Clone, Copy, Debug)]
pub struct Metadata<'a> {
    count: usize,
    offsets: Table<'a>,
    names: &'a [u8],
}

impl<'a> Metadata<'a> {
    /// Reads the metadata that starts `bytes`, and returns what follows it too.
    #[inline]
    pub fn parse(mut bytes: &'a [u8]) -> Result<(Self, &'a [u8]), Error> {
        let header = table::take(&mut bytes, 1)?[0];
        if header & 0xF != VERSION {
            return Err(Error::Version(header & 0xF));
        }
        let width = usize::from(header >> 6) + 1;
        let count = table::number(&mut bytes, width)?;
        // The shredding specification's own examples leave out the one offset of no names.
        if count == 0 && bytes.is_empty() {
            return Ok((Self { count, offsets: Table::default(), names: bytes }, bytes));
        }
        let offsets = Table::take(&mut bytes, count.saturating_add(1), width)?;
        let names = table::take(&mut bytes, offsets.get(count))?;
        Ok((Self { count, offsets, names }, bytes))
    }

    /// The name numbered `id`.
    #[inline]
    pub fn name(&self, id: usize) -> Result<&'a str, Error> {
        if id >= self.count {
            return Err(Error::NoSuchName { id, count: self.count });
        }
        let name = self.names.get(self.offsets.get(id)..self.offsets.get(id + 1));
        Ok(str::from_utf8(name.ok_or(Error::Truncated)?)?)
    }
}

/// Metadata that is being built. Names are numbered in order of first use.
#[derive(Debug, Default)]
pub(crate) struct Names {
    joined: String,
    /// Where each name ends in `joined`.
    ends: Vec<usize>,
    /// The hash and the number of each name.
    ids: HashTable<(u64, usize)>,
    hasher: RandomState,
}

impl Names {
    pub fn get(&self, id: usize) -> &str {
        let start = if id == 0 { 0 } else { self.ends[id - 1] };
        &self.joined[start..self.ends[id]]
    }

    /// The number of `name`, which is added if it is new.
    pub fn id(&mut self, name: &str) -> usize {
        let hash = self.hasher.hash_one(name);
        if let Some(&(_, id)) = self.ids.find(hash, |&(_, id)| self.get(id) == name) {
            return id;
        }
        let id = self.ends.len();
        self.joined.push_str(name);
        self.ends.push(self.joined.len());
        self.ids.insert_unique(hash, (hash, id), |&(hash, _)| hash);
        id
    }

    pub fn write(&self, out: &mut Vec<u8>) -> Result<(), Error> {
        let width = table::width_of(self.joined.len().max(self.ends.len()))?;
        out.push((width - 1) << 6 | VERSION);
        table::write([self.ends.len()], width, out);
        table::write([0].into_iter().chain(self.ends.iter().copied()), width, out);
        out.extend_from_slice(self.joined.as_bytes());
        Ok(())
    }

    pub fn clear(&mut self) {
        self.joined.clear();
        self.ends.clear();
        self.ids.clear();
        // Clearing takes time in proportion to the table's capacity, so after one huge value every
        // later one would be slow unless the table shrank.
        self.ids.shrink_to(1024, |&(hash, _)| hash);
    }
}
