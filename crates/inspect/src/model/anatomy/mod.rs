//! One page, down to the bits of each value.

mod entries;
mod locate;
mod parts;
mod read;

use std::ops::Range;

use bytes::Bytes;
use serde::Serialize;

use super::{PageSummary, Record, ThriftNode};

/// The most entries in one [`Anatomy`].
pub const MOST_ENTRIES: usize = 1 << 20;

/// A page, with some of its entries.
#[derive(Clone, Debug, Serialize)]
pub struct Anatomy {
    /// The page.
    pub page: PageSummary,
    /// Its header, field by field.
    pub header: ThriftNode,
    /// Whether [`body`](Self::body) differs from the bytes of the file.
    pub compressed: bool,
    /// What all `bits` refer to: the body decompressed, or as it is stored if that fails.
    #[serde(skip)]
    pub body: Bytes,
    /// The levels and the values, with the fields, runs and blocks that hold the entries asked for.
    pub parts: Vec<Part>,
    /// The entries asked for.
    pub entries: Vec<Entry>,
    /// What they rebuild.
    pub records: Vec<Record>,
    /// What is wrong with the page. The rest is as much as could be read.
    pub problems: Vec<String>,
}

/// A section, run, block or field of a page's body.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// What the encoding calls it.
    pub name: &'static str,
    /// The number that it states, in decimal.
    pub value: Option<String>,
    /// Where it lies. Bit 0 is the least significant of the first byte.
    pub bits: Range<usize>,
    /// The levels, or the stored values, that it holds. Empty for a field.
    pub values: Range<usize>,
    /// What it is made of.
    pub parts: Vec<Part>,
}

/// A value, a null or an empty list.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// Its position in the page.
    pub number: usize,
    /// The [`Record::number`] that it belongs to.
    pub record: usize,
    /// The depth of the list that it adds to; 0 starts a record.
    pub repetition: Level,
    /// How many optional and repeated fields on its path are present.
    pub definition: Level,
    /// Its value.
    pub value: Option<Value>,
    /// If it has none, which field is null or empty.
    pub absence: Option<String>,
}

/// A repetition or definition level.
#[derive(Clone, Debug, Serialize)]
pub struct Level {
    /// The level.
    pub level: u8,
    /// Where it is stored: nowhere, if the maximum is 0.
    pub bits: Vec<Range<usize>>,
}

/// A stored value.
#[derive(Clone, Debug, Serialize)]
pub struct Value {
    /// Its position among the page's stored values.
    pub number: usize,
    /// The logical value.
    pub text: String,
    /// Its index in the dictionary, if that is what the page stores.
    pub index: Option<u32>,
    /// The bits that it is made from.
    pub bits: Vec<Range<usize>>,
}
