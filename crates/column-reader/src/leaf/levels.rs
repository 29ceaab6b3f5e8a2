//! The definition or repetition levels of one page.

use std::ops::Range;

use bytes::Bytes;
use lamella_bit_packing::msb;
use lamella_kernels::{Bitmap, Bits, compare};
use lamella_page_header::Encoding;
use lamella_rle_hybrid::{self as hybrid, BitWidth};

use crate::ErrorKind;
use crate::error::Result;

#[derive(Clone)]
pub(super) struct LevelDecoder {
    source: LevelEncoding,
    max: u8,
}

#[derive(Clone)]
enum LevelEncoding {
    /// The maximum is 0, so nothing is stored.
    Zeros,
    Hybrid(hybrid::Decoder<Bytes>),
    Legacy(msb::Decoder<Bytes>),
}

impl LevelDecoder {
    pub(super) fn new(body: &Bytes, (range, encoding): (Range<usize>, Encoding), max: u8) -> Self {
        let width = BitWidth::of(max.into());
        let source = match encoding {
            _ if max == 0 => LevelEncoding::Zeros,
            Encoding::BitPacked => {
                LevelEncoding::Legacy(msb::Decoder::new(body.slice(range), width))
            }
            _ => LevelEncoding::Hybrid(hybrid::Decoder::new(body.slice(range), width)),
        };
        Self { source, max }
    }

    pub(super) fn read(&mut self, out: &mut [u8]) -> Result<()> {
        match &mut self.source {
            LevelEncoding::Zeros => out.fill(0),
            LevelEncoding::Hybrid(decoder) => decoder.read(out)?,
            LevelEncoding::Legacy(decoder) => decoder.read(out)?,
        }
        self.check(lamella_kernels::max(out))
    }

    /// The rows that start among the next `count` repetition levels. `None` if the first of these
    /// continues an earlier row.
    pub(super) fn count_rows(mut self, count: usize) -> Result<Option<u64>> {
        let mut block = [0; 2048];
        let mut starts = Bitmap::default();
        let mut rows = 0;
        for done in (0..count).step_by(block.len()) {
            let levels = &mut block[..(count - done).min(2048)];
            self.read(levels)?;
            if done == 0 && levels[0] != 0 {
                return Ok(None);
            }
            compare(levels, 0..=0, starts.clear());
            rows += starts.bits().count_ones() as u64;
        }
        Ok(Some(rows))
    }

    /// Consumes the next `count` levels if they are one run of the same level, and returns it.
    pub(super) fn take_constant(&mut self, count: usize) -> Result<Option<u8>> {
        let level = match &mut self.source {
            LevelEncoding::Zeros => Some(0),
            LevelEncoding::Hybrid(decoder) => {
                decoder.take_repeat(count, count)?.map(|(level, _)| level.min(255) as u8)
            }
            LevelEncoding::Legacy(_) => None,
        };
        level.map(|level| self.check(level).map(|()| level)).transpose()
    }

    /// Which of the next `count` levels are the maximum, unless they are one run of it.
    pub(super) fn read_present<'a>(
        &mut self,
        count: usize,
        out: &'a mut Bitmap,
    ) -> Result<Option<Bits<'a>>> {
        match (self.take_constant(count)?, &mut self.source) {
            (Some(level), _) if level == self.max => return Ok(None),
            (Some(_), _) => {
                out.clear().grow(count);
            }
            // Levels of one bit are a bitmap already.
            (None, LevelEncoding::Hybrid(decoder)) if self.max == 1 => {
                let (words, at) = out.clear().grow(count);
                decoder.read_bits(words, at, count)?;
            }
            (None, _) => {
                let mut block = [0; 2048];
                out.clear();
                while out.len() < count {
                    let levels = &mut block[..(count - out.len()).min(2048)];
                    self.read(levels)?;
                    compare(levels, self.max..=self.max, out);
                }
            }
        }
        Ok(Some(out.bits()))
    }

    fn check(&self, found: u8) -> Result<()> {
        if found > self.max {
            Err(ErrorKind::LevelTooHigh { found, max: self.max }.into())
        } else {
            Ok(())
        }
    }
}
