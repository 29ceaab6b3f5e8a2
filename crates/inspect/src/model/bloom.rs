//! Asking a column's Bloom filters about a value.

use std::ops::Range;

use arrow_schema::Schema;
use lamella_bloom_filter::{BLOCK_BYTES, block_bits};
use lamella_predicate::{Condition, Predicate, col};
use serde::Serialize;

use super::readings::readings;
use crate::chunk::StoredFilter;
use crate::column::{LeafColumn, SHOWN, hexadecimal, text_or_hex};
use crate::{Inspector, Result};

/// What one row group's filter says.
#[derive(Clone, Debug, Serialize)]
pub struct Probe {
    /// The row group.
    pub row_group: usize,
    /// The answer.
    pub verdict: Verdict,
    /// Why the filter was not asked.
    pub reason: Option<String>,
    /// One for each value that the text may stand for, and each way to store it: a float's zero
    /// has two.
    pub hashes: Vec<HashProbe>,
}

/// The answer of a Bloom filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The value is certainly not there.
    Absent,
    /// It may be there.
    Maybe,
    /// There is no filter, or none that can tell.
    Unknown,
    /// The column is encrypted, and its key was not given.
    NeedsKey,
}

/// One hash, and its bits in the filter.
#[derive(Clone, Debug, Serialize)]
pub struct HashProbe {
    /// The value that was looked for.
    pub value: String,
    /// The bytes that it is stored as, in hexadecimal. These are what is hashed.
    pub hashed: String,
    /// Their xxHash64, in hexadecimal.
    pub hash: String,
    /// The block that it chooses.
    pub block: usize,
    /// How many blocks there are.
    pub blocks: usize,
    /// Where that block lies.
    pub bytes: Range<u64>,
    /// Its bit in each of the block's words.
    pub bits: [Bit; 8],
}

/// A bit of a 32-bit word.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bit {
    /// The whole word.
    pub word: u32,
    /// The bit's number, from the least significant.
    pub bit: u32,
    /// Whether it is set.
    pub set: bool,
}

impl Inspector {
    /// Asks each row group's filter of `column` about `value`, which is read as the column's type.
    ///
    /// It may be written as `lamella cat` prints it, or as in SQL. Text that can be read in several
    /// ways, such as `00ff` for a binary column, is looked for in each.
    pub fn probe(&self, column: usize, value: &str) -> Result<Vec<Probe>> {
        let leaf = self.column(column)?;
        let predicates = equalities(&leaf, value)?;
        let conditions = predicates.iter().flat_map(|predicate| predicate.conditions());
        let conditions: Vec<_> = conditions.map(AsRef::as_ref).collect();
        let probes = (0..self.footer().row_groups().len()).map(|row_group| {
            if self.needs_key(row_group, column) {
                return Probe::unasked(row_group, Verdict::NeedsKey, "the column needs its key");
            }
            self.ask(row_group, &leaf, &conditions)
                .unwrap_or_else(|error| Probe::unasked(row_group, Verdict::Unknown, error.cause()))
        });
        Ok(probes.collect())
    }

    /// Whether the filter of one chunk holds a value that meets any of the `conditions`.
    fn ask(&self, row_group: usize, leaf: &LeafColumn, conditions: &[&Condition]) -> Result<Probe> {
        let unknown = |reason: String| Ok(Probe::unasked(row_group, Verdict::Unknown, reason));
        let entry = self.chunk_entry(row_group, leaf.field.index())?;
        let (Some(filter), Some(meta)) = (entry.bloom_filter()?, &entry.chunk.meta_data) else {
            return unknown("the chunk has no Bloom filter".into());
        };
        let mut stored_forms = Vec::new();
        for condition in conditions {
            let forms = match leaf.leaf.probe_bytes(meta, condition) {
                Ok(forms) => forms,
                Err(doubt) => return unknown(format!("Bloom filters are of no use here: {doubt}")),
            };
            for form in forms {
                if !stored_forms.contains(&form) {
                    stored_forms.push(form);
                }
            }
        }
        if stored_forms.is_empty() {
            let reason = "the column's type cannot hold this value";
            return Ok(Probe::unasked(row_group, Verdict::Absent, reason));
        }
        let hashes = stored_forms.iter().map(|plain| HashProbe::of(plain, leaf, &filter));
        let hashes = hashes.collect::<Result<Vec<_>>>()?;
        let is_found = hashes.iter().any(|hash| hash.bits.iter().all(|bit| bit.set));
        let verdict = if is_found { Verdict::Maybe } else { Verdict::Absent };
        Ok(Probe { row_group, verdict, reason: None, hashes })
    }
}

/// `column = value` for each reading of `value` that suits the column. It is an error if none does.
fn equalities(column: &LeafColumn, value: &str) -> Result<Vec<Predicate>> {
    let name = column.name();
    let schema = Schema::new(vec![column.arrow_field.clone().with_name(&name)]);
    let mut predicates = Vec::new();
    let mut first_error = None;
    for literal in readings(value, column)? {
        match col(&name).eq(literal).bind(&schema) {
            Ok(predicate) => predicates.push(predicate),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    match first_error {
        Some(error) if predicates.is_empty() => Err(error.into()),
        _ => Ok(predicates),
    }
}

/// A binary value that is all letters is shown as them, since its digits stand beside it.
fn spelled(plain: &[u8], column: &LeafColumn) -> String {
    if column.is_binary() && plain.iter().all(|&byte| byte.is_ascii_graphic() || byte == b' ') {
        return format!("b\"{}\"", text_or_hex(plain, SHOWN));
    }
    column.literal(plain)
}

impl Probe {
    fn unasked(row_group: usize, verdict: Verdict, reason: impl Into<String>) -> Self {
        Self { row_group, verdict, reason: Some(reason.into()), hashes: Vec::new() }
    }
}

impl HashProbe {
    fn of(plain: &[u8], column: &LeafColumn, filter: &StoredFilter) -> Result<Self> {
        let hash = lamella_bloom_filter::hash(plain);
        let bitset = filter.layout.bitset();
        let place = filter.layout.block(hash);
        let mut block = [0; BLOCK_BYTES];
        block.copy_from_slice(&filter.read(place.clone())?);
        let (words, _) = block.as_chunks();
        let asked = block_bits(&block, hash);
        let start = filter.offset as u64 + place.start as u64;
        Ok(Self {
            value: spelled(plain, column),
            hashed: hexadecimal(plain, SHOWN),
            hash: format!("{hash:016x}"),
            block: (place.start - bitset.start) / BLOCK_BYTES,
            blocks: bitset.len() / BLOCK_BYTES,
            bytes: start..start + BLOCK_BYTES as u64,
            bits: std::array::from_fn(|word| {
                let (bit, set) = asked[word];
                Bit { word: u32::from_le_bytes(words[word]), bit, set }
            }),
        })
    }
}
