//! The value before, from which the next takes its prefix.
//!
//! In scalar terms: cut it to the prefix, append the suffix, and copy it out. On vectors, the input
//! is loaded from `prefix` bytes before the suffix, so that the suffix lands in its own lanes, and
//! one blend makes the value. Its first vector never leaves the registers, and the others are loaded
//! exactly as they were stored, so no load waits for a store to reach the cache.

use fearless_simd::{i8x64, prelude::*, u8x64};

use crate::Error;

const VECTOR: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Previous {
    /// The value, then at least a vector of bytes that mean nothing.
    bytes: Vec<u8>,
    len: usize,
}

/// Values whose lengths are decoded, and whose suffixes are known to lie within `input`.
pub(super) struct Pending<'a> {
    pub input: &'a [u8],
    /// Where in `input` the next suffix starts.
    pub at: &'a mut usize,
    pub prefixes: &'a [u32],
    pub suffixes: &'a [u32],
}

impl Previous {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        bytes.resize(len + VECTOR, 0);
        Self { bytes, len }
    }

    #[inline]
    pub fn get(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// The length of the value that a prefix and a suffix of these lengths make.
    #[inline]
    pub fn next_len(&self, prefix: u32, suffix: u32) -> Result<usize, Error> {
        if prefix as usize > self.len {
            return Err(Error::Prefix { prefix, previous: self.len });
        }
        Ok(prefix.checked_add(suffix).ok_or(Error::Length)? as usize)
    }

    /// Becomes the next value, in time that depends on the suffix alone.
    pub fn advance(&mut self, prefix: u32, suffix: &[u8]) -> Result<(), Error> {
        self.len = self.next_len(prefix, suffix.len() as u32)?;
        if self.bytes.len() < self.len + VECTOR {
            self.bytes.resize(self.len + VECTOR, 0);
        }
        self.bytes[prefix as usize..self.len].copy_from_slice(suffix);
        Ok(())
    }

    /// Rebuilds as many pending values as fit `out`. Returns their number and their total size.
    #[inline(always)]
    pub fn rebuild<S: Simd>(
        &mut self,
        simd: S,
        Pending { input, at, prefixes, suffixes }: Pending<'_>,
        lengths: &mut [u32],
        out: &mut [u8],
    ) -> Result<(usize, usize), Error> {
        let (mut count, mut size) = (0, 0);
        loop {
            let (prefixes, suffixes) = (&prefixes[count..], &suffixes[count..]);
            let pending = Pending { input, at, prefixes, suffixes };
            let (values, bytes) =
                self.blend(simd, pending, &mut lengths[count..], &mut out[size..]);
            (count, size) = (count + values, size + bytes);

            // Whatever stopped the vectors, one value is done with care.
            let Some((&prefix, &suffix)) = prefixes.get(values).zip(suffixes.get(values)) else {
                return Ok((count, size));
            };
            let Some(room) = out[size..].get_mut(..self.next_len(prefix, suffix)?) else {
                return Ok((count, size));
            };
            self.advance(prefix, &input[*at..][..suffix as usize])?;
            room.copy_from_slice(self.get());
            lengths[count] = prefix + suffix;
            (count, size, *at) = (count + 1, size + self.len, *at + suffix as usize);
        }
    }

    /// Rebuilds values for as long as they are valid and every buffer has a vector to spare.
    #[inline(always)]
    fn blend<S: Simd>(
        &mut self,
        simd: S,
        pending: Pending<'_>,
        lengths: &mut [u32],
        out: &mut [u8],
    ) -> (usize, usize) {
        let (mut at, mut previous_len, mut count, mut size) = (*pending.at, self.len, 0, 0);
        let longest = self.bytes.len() - VECTOR;
        let (first, others) = self.bytes.split_at_mut(VECTOR);
        let mut head = u8x64::from_slice(simd, first);
        for ((&prefix, &suffix), length) in
            pending.prefixes.iter().zip(pending.suffixes).zip(lengths)
        {
            let (prefix, suffix) = (prefix as usize, suffix as usize);
            if prefix > previous_len.min(at) || prefix + suffix > longest {
                break;
            }
            let len = prefix + suffix;
            let Some(source) = pending.input.get(at - prefix..at + suffix + VECTOR) else { break };
            let Some(room) = out.get_mut(size..size + len + VECTOR) else { break };
            head = splice(head, prefix, source);
            head.store_slice(&mut room[..VECTOR]);
            let mut done = VECTOR;
            while done < len {
                let kept = &mut others[done - VECTOR..done];
                let prefix = prefix.saturating_sub(done);
                let vector = splice(u8x64::from_slice(simd, kept), prefix, &source[done..]);
                vector.store_slice(kept);
                vector.store_slice(&mut room[done..][..VECTOR]);
                done += VECTOR;
            }
            *length = len as u32;
            (at, previous_len, count, size) = (at + suffix, len, count + 1, size + len);
        }
        head.store_slice(first);
        (*pending.at, self.len) = (at, previous_len);
        (count, size)
    }
}

/// The first `prefix` bytes of `old`, and the rest from the same places in `new`.
#[inline(always)]
fn splice<S: Simd>(old: u8x64<S>, prefix: usize, new: &[u8]) -> u8x64<S> {
    let simd = old.token();
    let is_old = i8x64::from_fn(simd, |lane| lane as i8).simd_lt(prefix.min(VECTOR) as i8);
    is_old.select(old, u8x64::from_slice(simd, &new[..VECTOR]))
}
