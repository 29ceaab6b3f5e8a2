//! The value before, from which the next takes its prefix.
//!
//! In scalar terms: cut it to the prefix, append the suffix, and copy it out. On vectors, the input
//! is loaded from `prefix` bytes before the suffix, so that the suffix lands in its own lanes, and
//! one blend makes the value. It never leaves the registers, so no load waits for a store to reach
//! the cache.

use fearless_simd::{i8x32, prelude::*, u8x32};

use crate::Error;

const VECTOR: usize = 32;
/// The most bytes that are kept in registers.
const REGISTERS: usize = 8 * VECTOR;

#[derive(Clone, Debug)]
pub(super) struct Previous {
    /// The value, then bytes that mean nothing. There are enough to load all the registers from.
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
    /// No value is longer than this.
    pub longest: u32,
}

impl Previous {
    pub fn new(mut bytes: Vec<u8>) -> Self {
        let len = bytes.len();
        bytes.resize(len.max(REGISTERS), 0);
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
        if self.bytes.len() < self.len {
            self.bytes.resize(self.len, 0);
        }
        self.bytes[prefix as usize..self.len].copy_from_slice(suffix);
        Ok(())
    }

    /// Rebuilds as many pending values as fit `out`. Returns their number and their total size.
    #[inline(always)]
    pub fn rebuild<S: Simd>(
        &mut self,
        simd: S,
        Pending { input, at, prefixes, suffixes, longest }: Pending<'_>,
        lengths: &mut [u32],
        out: &mut [u8],
    ) -> Result<(usize, usize), Error> {
        let mut count = 0;
        let mut size = 0;
        loop {
            let prefixes = &prefixes[count..];
            let suffixes = &suffixes[count..];
            let pending = Pending { input, at, prefixes, suffixes, longest };
            let lengths_left = &mut lengths[count..];
            let room = &mut out[size..];
            let (values, bytes) = match longest {
                0..=32 => self.blend::<S, 1>(simd, pending, lengths_left, room),
                33..=64 => self.blend::<S, 2>(simd, pending, lengths_left, room),
                65..=128 => self.blend::<S, 4>(simd, pending, lengths_left, room),
                129..=255 => self.blend::<S, 8>(simd, pending, lengths_left, room),
                _ => (0, 0),
            };
            count += values;
            size += bytes;

            // The vector loop stops at a value that is long, invalid or near an end. That one is
            // rebuilt in scalar code, with every check.
            let Some((&prefix, &suffix)) = prefixes.get(values).zip(suffixes.get(values)) else {
                return Ok((count, size));
            };
            let Some(room) = out[size..].get_mut(..self.next_len(prefix, suffix)?) else {
                return Ok((count, size));
            };
            self.advance(prefix, &input[*at..][..suffix as usize])?;
            room.copy_from_slice(self.get());
            lengths[count] = prefix + suffix;
            count += 1;
            size += self.len;
            *at += suffix as usize;
        }
    }

    /// Rebuilds values that fit `N` vectors, for as long as they are valid and far from both ends.
    /// Returns their number and their total size.
    #[inline(always)]
    fn blend<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        Pending { input, at, prefixes, suffixes, .. }: Pending<'_>,
        lengths: &mut [u32],
        out: &mut [u8],
    ) -> (usize, usize) {
        // The last places at which `N` whole vectors can be loaded and stored.
        let Some(last_source) = input.len().checked_sub(N * VECTOR) else { return (0, 0) };
        let Some(last_room) = out.len().checked_sub(N * VECTOR) else { return (0, 0) };
        let kept = &mut self.bytes.as_chunks_mut::<VECTOR>().0[..N];
        let mut value = [u8x32::splat(simd, 0); N];
        for k in 0..N {
            value[k] = u8x32::load_array(simd, kept[k]);
        }
        let mut next = *at;
        let mut len = self.len;
        let mut count = 0;
        let mut size = 0;
        for ((&prefix, &suffix), length) in prefixes.iter().zip(suffixes).zip(lengths) {
            let start = next.wrapping_sub(prefix as usize);
            if prefix as usize > len || start > last_source || size > last_room {
                break;
            }
            let source = &input[start..start + N * VECTOR];
            let room = &mut out[size..size + N * VECTOR];
            // Places count from -128, since every CPU can compare signed bytes.
            let boundary = i8x32::splat(simd, prefix as i8 ^ i8::MIN);
            for k in 0..N {
                let places = i8x32::from_fn(simd, |lane| (k * VECTOR + lane) as i8 ^ i8::MIN);
                let new = u8x32::from_slice(simd, &source[k * VECTOR..][..VECTOR]);
                value[k] = places.simd_lt(boundary).select(value[k], new);
                value[k].store_slice(&mut room[k * VECTOR..][..VECTOR]);
            }
            *length = prefix + suffix;
            len = *length as usize;
            next += suffix as usize;
            count += 1;
            size += len;
        }
        for k in 0..N {
            value[k].store_array(&mut kept[k]);
        }
        *at = next;
        self.len = len;
        (count, size)
    }
}
