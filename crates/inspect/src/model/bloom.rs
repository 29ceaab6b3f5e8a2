//! Asking a column's Bloom filters about a value.

use std::ops::Range;

use arrow_schema::{Field, Schema};
use lamella_bloom_filter::{BLOCK_BYTES, block_bits};

use lamella_predicate::{Condition, Literal, col};
use serde::Serialize;

use crate::column::Column;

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
    /// One for each way in which the value can be stored: a float's zero has two.
    pub hashes: Vec<HashProbe>,
}

/// The answer of a Bloom filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The value is certainly not there.
    Absent,
    /// It may be there.
    Maybe,
    /// There is no filter, or none that can tell.
    Unknown,
}

/// One hash, and its bits in the filter.
#[derive(Clone, Debug, Serialize)]
pub struct HashProbe {
    /// The xxHash64 of the stored value, in hexadecimal.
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
    /// For a binary column, `0x` introduces hexadecimal.
    pub fn probe(&self, column: usize, value: &str) -> Result<Vec<Probe>> {
        let leaf = self.column(column)?;
        let is_binary = leaf.data_type.is_binary();
        let bytes =
            value.strip_prefix("0x").and_then(|it| hex::decode(it).ok()).filter(|_| is_binary);
        let mut field = Field::new(leaf.name(), leaf.data_type.clone(), true);
        if leaf.field.logical_type() == Some(&lamella_schema::LogicalType::Uuid) {
            field = field.with_metadata([("ARROW:extension:name", "arrow.uuid")]);
        }
        let filter = col(leaf.name()).eq(bytes.map_or_else(|| value.into(), Literal::Bytes));
        let predicate = filter.bind(&Schema::new(vec![field]))?;
        let probes = (0..self.footer().row_groups().len()).map(|row_group| {
            let asked = match predicate.conditions().first() {
                Some(condition) => {
                    self.ask(row_group, &leaf, condition).unwrap_or_else(|it| Err(it.cause()))
                }
                None => Ok(Vec::new()),
            };
            let hashes = asked.clone().unwrap_or_default();
            let reason = asked.err();
            let verdict = match reason {
                Some(_) => Verdict::Unknown,
                None if hashes.iter().any(|it| it.bits.iter().all(|bit| bit.set)) => Verdict::Maybe,
                None => Verdict::Absent,
            };
            let impossible =
                || hashes.is_empty().then(|| "the column's type cannot hold this value".into());
            Probe { row_group, verdict, reason: reason.or_else(impossible), hashes }
        });
        Ok(probes.collect())
    }

    /// The inner error says why the filter cannot be asked.
    fn ask(
        &self,
        row_group: usize,
        leaf: &Column,
        condition: &Condition,
    ) -> Result<Result<Vec<HashProbe>, String>> {
        let stated = self.stated_chunk(row_group, leaf.field.index())?;
        let (Some(filter), Some(meta)) = (stated.bloom_filter()?, &stated.chunk.meta_data) else {
            return Ok(Err("the chunk has no Bloom filter".into()));
        };
        let hashes = match leaf.leaf.probes(meta, condition) {
            Ok(hashes) => hashes,
            Err(doubt) => return Ok(Err(format!("Bloom filters are of no use here: {doubt}"))),
        };
        let offset = filter.offset;
        let layout = filter.layout;
        let probes = hashes.into_iter().map(|hash| {
            let place = layout.block(hash);
            let mut block = [0; BLOCK_BYTES];
            let start = offset.saturating_add(place.start as i64);
            block.copy_from_slice(&filter.read(place.clone())?);
            let words = block.as_chunks().0;
            let bits = block_bits(&block, hash);
            Ok(HashProbe {
                hash: format!("{hash:016x}"),
                block: (place.start - layout.bitset().start) / BLOCK_BYTES,
                blocks: layout.bitset().len() / BLOCK_BYTES,
                bytes: start as u64..(start as u64 + BLOCK_BYTES as u64),
                bits: std::array::from_fn(|at| Bit {
                    word: u32::from_le_bytes(words[at]),
                    bit: bits[at].0,
                    set: bits[at].1,
                }),
            })
        });
        probes.collect::<Result<_>>().map(Ok)
    }
}
