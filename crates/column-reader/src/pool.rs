//! Recycled memory.
//!
//! A page or an array that is dropped hands its memory back, and the next one of that size takes
//! it while it is still mapped and in cache. Nothing is zeroed twice, nothing is uninitialised, and
//! the speed does not depend on the program's allocator.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard};

use arrow_buffer::Buffer;
use bytes::Bytes;

use crate::ErrorKind;

/// Any allocator is quick enough below this size.
const SMALLEST: usize = 8 << 10;
/// The most that is kept for reuse.
const KEPT_BYTES: usize = 48 << 20;
const KEPT_BLOCKS: usize = 256;
const CACHE_LINE: usize = 64;

/// The unit of allocation, aligned for every Arrow type.
type Word = u128;

static POOL: Mutex<Pool> = Mutex::new(Pool { free: VecDeque::new(), bytes: 0 });

struct Pool {
    /// The most recently returned is last.
    free: VecDeque<Vec<Word>>,
    bytes: usize,
}

impl Pool {
    /// Never blocks: after a `fork`, the thread that holds the lock may not exist.
    fn lock() -> Option<MutexGuard<'static, Self>> {
        (0..64).find_map(|_| POOL.try_lock().inspect_err(|_| std::hint::spin_loop()).ok())
    }

    fn take(&mut self, words: usize) -> Option<Vec<Word>> {
        let found =
            self.free.iter().rposition(|free| (words..=words + words / 2).contains(&free.len()))?;
        self.remove(found)
    }

    fn remove(&mut self, index: usize) -> Option<Vec<Word>> {
        self.free.remove(index).inspect(|words| self.bytes -= size_of_val(&words[..]))
    }

    fn put(&mut self, words: Vec<Word>) {
        self.bytes += size_of_val(&words[..]);
        self.free.push_back(words);
        while self.bytes > KEPT_BYTES || self.free.len() > KEPT_BLOCKS {
            self.remove(0);
        }
    }
}

/// Writable bytes, aligned for any value, that hold whatever their last user left.
#[derive(Debug, Default)]
pub struct Block {
    words: Vec<Word>,
    /// The bytes before the first cache line boundary.
    start: usize,
    len: usize,
}

impl Block {
    /// A block of `len` bytes.
    pub fn new(len: usize) -> Result<Self, ErrorKind> {
        let allocate = |words| {
            bytemuck::allocation::try_zeroed_vec(words).map_err(|()| ErrorKind::OutOfMemory(len))
        };
        if len < SMALLEST {
            return Ok(Self { words: allocate(len.div_ceil(size_of::<Word>()))?, start: 0, len });
        }
        let needed = len.div_ceil(size_of::<Word>());
        let margin = CACHE_LINE / size_of::<Word>();
        let words = match Pool::lock().and_then(|mut pool| pool.take(needed + margin)) {
            Some(words) => words,
            // Eight sizes to each doubling, so that pages of about one size can share.
            None => allocate(needed.next_multiple_of(1 << (needed.ilog2() - 3)) + margin)?,
        };
        Ok(Self { start: words.as_ptr().addr().wrapping_neg() % CACHE_LINE, words, len })
    }

    /// Keeps only the first `len` bytes.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// The bytes, shared and read-only.
    pub fn into_bytes(self) -> Bytes {
        Bytes::from_owner(self)
    }

    /// The bytes as an Arrow buffer.
    pub fn into_buffer(mut self) -> Buffer {
        if self.is_pooled() {
            return self.into_bytes().into();
        }
        Buffer::from_vec(std::mem::take(&mut self.words)).slice_with_length(self.start, self.len)
    }

    /// Makes the block at least `len` long, keeping its first `used` bytes.
    #[inline]
    pub(crate) fn reserve(&mut self, used: usize, len: usize) -> Result<(), ErrorKind> {
        if len > self.len {
            let mut larger = Self::new(len.max(self.len.saturating_mul(2)))?;
            larger[..used].copy_from_slice(&self[..used]);
            *self = larger;
        }
        Ok(())
    }

    /// The first `len` bytes, with any content, after growing if need be.
    #[inline]
    pub(crate) fn scratch(&mut self, len: usize) -> Result<&mut [u8], ErrorKind> {
        self.reserve(0, len)?;
        Ok(&mut self[..len])
    }

    fn is_pooled(&self) -> bool {
        (SMALLEST + 1..=KEPT_BYTES).contains(&size_of_val(&self.words[..]))
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if self.is_pooled()
            && let Some(mut pool) = Pool::lock()
        {
            pool.put(std::mem::take(&mut self.words));
        }
    }
}

impl Deref for Block {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[self.start..][..self.len]
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[self.start..][..self.len]
    }
}

impl AsRef<[u8]> for Block {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// A block that is filled from the front.
#[derive(Debug, Default)]
pub(crate) struct Growing {
    block: Block,
    len: usize,
}

impl Growing {
    pub(crate) fn with_capacity(bytes: usize) -> Result<Self, ErrorKind> {
        Ok(Self { block: Block::new(bytes)?, len: 0 })
    }

    /// Adds `count` bytes, which the caller must overwrite.
    #[inline]
    pub(crate) fn grow(&mut self, count: usize) -> Result<&mut [u8], ErrorKind> {
        let (start, end) = (self.len, self.len.saturating_add(count));
        self.block.reserve(start, end)?;
        self.len = end;
        Ok(&mut self.block[start..end])
    }

    pub(crate) fn capacity(&self) -> usize {
        self.block.len
    }

    pub(crate) fn into_buffer(mut self) -> Buffer {
        self.block.truncate(self.len);
        self.block.into_buffer()
    }
}

impl Deref for Growing {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.block[..self.len]
    }
}
