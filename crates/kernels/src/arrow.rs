//! Bits to and from Arrow's `BooleanBuffer`, without a copy.

use arrow_buffer::{BooleanBuffer, Buffer};

use crate::bitmap::Bitmap;
use crate::bits::Bits;

impl<'a> From<&'a BooleanBuffer> for Bits<'a> {
    #[inline]
    fn from(buffer: &'a BooleanBuffer) -> Self {
        let start = buffer.offset();
        Self::new(buffer.values(), start..start + buffer.len())
    }
}

impl From<Bitmap> for BooleanBuffer {
    #[inline]
    fn from(bitmap: Bitmap) -> Self {
        let len = bitmap.len();
        Self::new(Buffer::from_vec(bitmap.into_words()), 0, len)
    }
}
