//! The walk from one miniblock to the next.

use integer_encoding::VarInt;
use lamella_bit_packing::BitWidth;

use crate::Error;

/// The stream's header.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Header {
    pub count: usize,
    pub first: u64,
    pub blocks: Blocks,
}

impl Header {
    /// Reads the header at `at`. A page of nulls may have no bytes at all, and then has no values.
    pub fn parse(input: &[u8], mut at: usize) -> Result<Self, Error> {
        if at == input.len() {
            return Ok(Self {
                blocks: Blocks { next: at, ..Blocks::default() },
                ..Self::default()
            });
        }
        let values = varint(input, &mut at)?;
        let miniblocks = varint(input, &mut at)?;
        let count = usize::try_from(varint(input, &mut at)?).or(Err(Error::Truncated))?;
        let first = zigzag(input, &mut at)?;
        let miniblock_len = values.checked_div(miniblocks).unwrap_or(0);
        let is_whole = miniblock_len > 0 && miniblock_len % 8 == 0 && values % miniblocks == 0;
        if count > 1 && !(is_whole && values <= i32::MAX as u64) {
            return Err(Error::BlockShape { values, miniblocks });
        }
        let miniblocks = miniblocks as usize;
        let miniblock_len = miniblock_len as usize;
        let blocks = Blocks { miniblocks, miniblock_len, next: at, ..Blocks::default() };
        Ok(Self { count, first, blocks })
    }
}

/// A place among the blocks. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blocks {
    /// How many miniblocks a block has.
    pub miniblocks: usize,
    /// How many values a miniblock has.
    pub miniblock_len: usize,
    /// Where the next miniblock, or else the next block, starts. It may be past the input's end.
    pub next: usize,
    /// Where the width byte of the next miniblock lies.
    next_width: usize,
    /// Where the width bytes of the current block end.
    pub widths_end: usize,
    /// The least difference in the current block.
    pub min_delta: u64,
}

impl Blocks {
    /// Steps over the next miniblock, and returns where it starts and its width.
    #[inline(always)]
    pub fn next_miniblock(&mut self, input: &[u8]) -> Result<(usize, BitWidth), Error> {
        if self.next_width == self.widths_end {
            self.min_delta = zigzag(input, &mut self.next)?;
            self.next_width = self.next;
            self.next += self.miniblocks;
            self.widths_end = self.next;
        }
        // Only now is the width checked: those of unused miniblocks can be anything.
        let bits = *input.get(self.next_width).ok_or(Error::Truncated)?;
        let width = BitWidth::new(bits.into()).ok_or(Error::Width(bits))?;
        if self.next > input.len() {
            return Err(Error::Truncated);
        }
        self.next_width += 1;
        let start = self.next;
        self.next = start.saturating_add((self.miniblock_len / 8).saturating_mul(bits.into()));
        Ok((start, width))
    }

    /// Where the stream ends if `deltas` more follow: after the last used miniblock's padding.
    pub fn end(mut self, input: &[u8], deltas: usize) -> Result<usize, Error> {
        for _ in 0..deltas.div_ceil(self.miniblock_len.max(1)) {
            self.next_miniblock(input)?;
        }
        Ok(self.next.min(input.len()))
    }
}

/// Reads the ULEB128 number at `at`, and moves `at` past it.
#[inline(always)]
pub(super) fn varint(input: &[u8], at: &mut usize) -> Result<u64, Error> {
    let rest = input.get(*at..).unwrap_or_default();
    // Given few bytes, the varint decoder is small enough to inline. A call would spill the vectors.
    let short = rest.first_chunk::<4>().and_then(|short| u64::decode_var(short));
    let (value, size) = short.or_else(|| u64::decode_var(rest)).ok_or(Error::Truncated)?;
    *at += size;
    Ok(value)
}

/// A signed varint, as its two's complement.
#[inline(always)]
fn zigzag(input: &[u8], at: &mut usize) -> Result<u64, Error> {
    varint(input, at).map(|folded| (folded >> 1) ^ (folded & 1).wrapping_neg())
}
