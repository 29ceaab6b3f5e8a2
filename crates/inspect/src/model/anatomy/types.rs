//! What a page is made of.

use std::ops::Range;

use bytes::Bytes;
use serde::Serialize;

use crate::model::pages::PageSummary;
use crate::model::thrift::ThriftNode;

/// A page, with some of its entries.
#[derive(Clone, Debug, Serialize)]
pub struct Anatomy {
    /// The page.
    pub page: PageSummary,
    /// Its header, field by field.
    pub header: ThriftNode,
    /// Whether [`body`](Self::body) differs from the bytes of the file.
    pub compressed: bool,
    /// The number of the dictionary page that its values refer to.
    pub dictionary_page: Option<u64>,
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
    /// The entries from the first of those to the last. Nulls among them have no stored value.
    pub entries: Range<usize>,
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
    /// The same with the field's own name in place of its path.
    pub short_absence: Option<String>,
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

/// One column's share of a row.
#[derive(Clone, Debug, Serialize)]
pub struct Record {
    /// Its number among the rows that the page touches.
    pub number: usize,
    /// The numbers of its entries.
    pub entries: Range<usize>,
    /// Such as `[{x: 1}, null]`.
    pub text: String,
    /// Whether it has more entries, before or after those that were asked for.
    pub partial: bool,
}
