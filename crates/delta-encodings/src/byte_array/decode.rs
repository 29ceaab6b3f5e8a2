use fearless_simd::dispatch;

use super::previous::{Pending, Previous};
use crate::Error;
use crate::binary_packed::IntegerStream;
use crate::length_byte_array::ArrayStream;

/// How many values have their lengths decoded at once.
const BATCH: usize = 1024;

/// Rebuilds byte arrays from bytes that it borrows or owns.
#[derive(Clone, Debug)]
pub struct Decoder<B> {
    input: B,
    stream: Box<PrefixedStream>,
}

impl<B: AsRef<[u8]>> Decoder<B> {
    /// Skims both streams of lengths to find where the suffixes start.
    pub fn new(input: B) -> Result<Self, Error> {
        Ok(Self { stream: PrefixedStream::new(input.as_ref())?, input })
    }

    /// Lets the first value take its prefix from `previous`, as parquet-mr before 1.8 has it do
    /// from the last value of the page before.
    #[must_use]
    pub fn with_previous(mut self, previous: Vec<u8>) -> Self {
        self.stream.previous = Previous::new(previous);
        self
    }

    /// The last value that was read or skipped.
    pub fn previous(&self) -> &[u8] {
        self.stream.previous.get()
    }

    /// The number of values not yet read or skipped, according to the header.
    pub fn remaining(&self) -> usize {
        self.stream.prefix_stream.remaining + self.stream.prefixes.len() - self.stream.next
    }

    /// The length of the next value.
    pub fn peek_len(&mut self) -> Result<usize, Error> {
        let stream = &mut *self.stream;
        stream.refill(self.input.as_ref())?;
        stream.previous.next_len(stream.prefixes[stream.next], stream.suffixes[stream.next])
    }

    /// The longest prefix among the next `count` values and all before them. Those values take no
    /// more than this each, and the input's length on top.
    pub fn longest_prefix(&mut self, count: usize) -> Result<usize, Error> {
        let after = self.remaining().saturating_sub(count);
        let stream = &mut *self.stream;
        while stream.lookahead.remaining > after {
            let prefixes = &mut [0; BATCH][..stream.lookahead.remaining.min(BATCH)];
            stream.lookahead.read_u32(self.input.as_ref(), prefixes)?;
            stream.longest_prefix = stream.longest_prefix.max(lamella_kernels::max(prefixes));
        }
        Ok(stream.longest_prefix as usize)
    }

    /// Reads `lengths.len()` values, or as many of them as fit `bytes`, one after another. Returns
    /// how many values and how many bytes that made. The rest of `bytes` may be overwritten.
    pub fn read(&mut self, lengths: &mut [u32], bytes: &mut [u8]) -> Result<(usize, usize), Error> {
        self.stream.read(self.input.as_ref(), lengths, bytes)
    }

    /// Steps over `count` values, keeping track of the prefix that the next one needs.
    pub fn skip(&mut self, count: usize) -> Result<(), Error> {
        self.stream.skip(self.input.as_ref(), count)
    }
}

/// A place in the stream. It holds no borrow, so that a decoder can own its input.
#[derive(Clone, Debug)]
struct PrefixedStream {
    prefix_stream: IntegerStream,
    suffix_stream: ArrayStream,
    /// The prefix lengths of the current batch of values.
    prefixes: Vec<u32>,
    /// The suffix lengths of the current batch of values.
    suffixes: Vec<u32>,
    /// The index in the batch of the next value.
    next: usize,
    /// The length of the batch's longest value.
    longest: u32,
    /// Where the next value's suffix starts.
    at: usize,
    previous: Previous,
    /// A second place in the prefix lengths, which runs ahead to find the longest.
    lookahead: IntegerStream,
    /// The longest prefix that `lookahead` has passed.
    longest_prefix: u32,
}

impl PrefixedStream {
    fn new(input: &[u8]) -> Result<Box<Self>, Error> {
        let prefix_stream = IntegerStream::new(input, 0)?;
        Ok(Box::new(Self {
            suffix_stream: ArrayStream::new(input, prefix_stream.end(input)?)?,
            prefix_stream,
            prefixes: Vec::new(),
            suffixes: Vec::new(),
            next: 0,
            longest: 0,
            at: 0,
            previous: Previous::new(Vec::new()),
            lookahead: prefix_stream,
            longest_prefix: 0,
        }))
    }

    /// Makes sure that the batch has a value left.
    fn refill(&mut self, input: &[u8]) -> Result<(), Error> {
        if self.next < self.prefixes.len() {
            return Ok(());
        }
        let len = self.prefix_stream.remaining.clamp(1, BATCH);
        self.prefixes.resize(len, 0);
        self.suffixes.resize(len, 0);
        // Until both streams have been read, the batch counts as used up.
        self.next = len;
        self.prefix_stream.read_u32(input, &mut self.prefixes)?;
        self.at = self.suffix_stream.read(input, &mut self.suffixes)?.start;
        let lengths = self
            .prefixes
            .iter()
            .zip(&self.suffixes)
            .map(|(prefix, suffix)| prefix.saturating_add(*suffix));
        self.longest = dispatch!(lamella_kernels::level(), _ => lengths.fold(0, u32::max));
        self.next = 0;
        Ok(())
    }

    fn read(
        &mut self,
        input: &[u8],
        lengths: &mut [u32],
        bytes: &mut [u8],
    ) -> Result<(usize, usize), Error> {
        let mut count = 0;
        let mut size = 0;
        while count < lengths.len() {
            self.refill(input)?;
            let batch = self.next..self.prefixes.len().min(self.next + lengths.len() - count);
            let pending = Pending {
                input,
                at: &mut self.at,
                prefixes: &self.prefixes[batch.clone()],
                suffixes: &self.suffixes[batch.clone()],
                longest: self.longest,
            };
            let lengths = &mut lengths[count..];
            let bytes = &mut bytes[size..];
            let rebuilt = dispatch!(lamella_kernels::level(), simd => {
                self.previous.rebuild(simd, pending, lengths, bytes)
            });
            if rebuilt.is_err() {
                // The place of the next suffix is lost, so no more of this batch may be read.
                self.next = self.prefixes.len();
            }
            let (values, used) = rebuilt?;
            count += values;
            size += used;
            self.next += values;
            if self.next < batch.end {
                break;
            }
        }
        Ok((count, size))
    }

    fn skip(&mut self, input: &[u8], count: usize) -> Result<(), Error> {
        for _ in 0..count {
            self.refill(input)?;
            let suffix = &input[self.at..][..self.suffixes[self.next] as usize];
            self.previous.advance(self.prefixes[self.next], suffix)?;
            self.next += 1;
            self.at += suffix.len();
        }
        Ok(())
    }
}
