//! The walk from one miniblock to the next.

use integer_encoding::VarInt;
use lamella_bit_packing::BitWidth;

use crate::Error;

/// The stream's header.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Header {
    pub count: usize,
    pub first: i64,
    pub blocks: Blocks,
}

impl Header {
    /// Reads the header at `at`. A page of nulls may have no bytes at all, which is no values.
    pub fn parse(input: &[u8], mut at: usize) -> Result<Self, Error> {
        if at == input.len() {
            return Ok(Self {
                blocks: Blocks { next: at, ..Blocks::default() },
                ..Self::default()
            });
        }
        let values: u64 = varint(input, &mut at)?;
        let miniblocks: u64 = varint(input, &mut at)?;
        let count = usize::try_from(varint::<u64>(input, &mut at)?).or(Err(Error::Truncated))?;
        let first = varint(input, &mut at)?;
        let miniblock_len = values.checked_div(miniblocks).unwrap_or(0);
        let whole = miniblock_len > 0 && miniblock_len % 8 == 0 && values % miniblocks == 0;
        if count > 1 && !(whole && values <= i32::MAX as u64) {
            return Err(Error::BlockShape { values, miniblocks });
        }
        let (miniblocks, miniblock_len) = (miniblocks as usize, miniblock_len as usize);
        let blocks = Blocks { miniblocks, miniblock_len, next: at, ..Blocks::default() };
        Ok(Self { count, first, blocks })
    }
}

/// A place among the blocks. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blocks {
    miniblocks: usize,
    pub miniblock_len: usize,
    /// Where the next miniblock, or else the next block, starts. It may be past the input's end.
    next: usize,
    /// Where the width bytes of the block's remaining miniblocks start and end.
    widths: (usize, usize),
    pub min_delta: i64,
}

impl Blocks {
    /// Steps over the next miniblock, and returns where it starts and its width.
    #[inline(always)]
    pub fn next_miniblock(&mut self, input: &[u8]) -> Result<(usize, BitWidth), Error> {
        if self.widths.0 == self.widths.1 {
            self.min_delta = varint(input, &mut self.next)?;
            self.widths = (self.next, self.next + self.miniblocks);
            self.next += self.miniblocks;
        }
        // Only now is the width checked: those of unused miniblocks can be anything.
        let bits = *input.get(self.widths.0).ok_or(Error::Truncated)?;
        let width = BitWidth::new(bits.into()).ok_or(Error::Width(bits))?;
        self.widths.0 += 1;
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

#[inline(always)]
fn varint<T: VarInt>(input: &[u8], at: &mut usize) -> Result<T, Error> {
    let (value, size) = input.get(*at..).and_then(T::decode_var).ok_or(Error::Truncated)?;
    *at += size;
    Ok(value)
}
