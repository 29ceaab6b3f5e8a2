//! Levels and values as a page stores them.

use arrow_buffer::Buffer;

use crate::values::views;

/// Some consecutive entries of a page.
#[derive(Clone, Copy, Debug)]
pub struct Entries<'a> {
    /// How many there are.
    pub len: usize,
    /// A level for each entry; none if the maximum is 0.
    pub repetition: &'a [u8],
    /// A level for each entry; none if all are at the maximum.
    pub definition: &'a [u8],
    /// A value for each entry at the maximum definition level.
    pub values: StoredValues<'a>,
}

/// Values in their physical type.
#[derive(Clone, Copy, Debug)]
pub enum StoredValues<'a> {
    /// Indexes into the dictionary, checked against its length.
    Indexes(&'a [u32]),
    /// PLAIN values back to back. A boolean takes a byte.
    Fixed {
        /// All the values.
        bytes: &'a [u8],
        /// The size of each, which may be 0.
        width: usize,
        /// How many there are.
        len: usize,
    },
    /// Byte arrays.
    Arrays {
        /// An Arrow view of each.
        views: &'a [[u64; 2]],
        /// What the views point into.
        buffers: &'a [Buffer],
    },
}

impl<'a> StoredValues<'a> {
    /// How many values there are.
    #[inline]
    pub fn len(&self) -> usize {
        match *self {
            Self::Indexes(indexes) => indexes.len(),
            Self::Fixed { len, .. } => len,
            Self::Arrays { views, .. } => views.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bytes of one value, or of one index.
    ///
    /// # Panics
    /// If there is no such value.
    #[inline]
    pub fn get(&self, index: usize) -> &'a [u8] {
        match *self {
            Self::Indexes(indexes) => bytemuck::bytes_of(&indexes[index]),
            Self::Fixed { bytes, width, .. } => &bytes[index * width..][..width],
            Self::Arrays { views, buffers } => views::value(&views[index], buffers),
        }
    }
}
