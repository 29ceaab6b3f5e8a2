//! The memory that one thread reuses from column to column.

use arrow_buffer::MutableBuffer;
use lamella_compression::{Compression, Compressor};
use lamella_kernels::{Bits, SPACING_SLACK};

use crate::error::Error;

/// Buffers and compression contexts, which any number of columns can use in turn.
#[derive(Debug, Default)]
pub struct Workspace {
    /// The values of a batch that are not null.
    dense: MutableBuffer,
    pub(crate) body: PageBody,
    pub(crate) compressor: Compressor,
    pub(crate) compressed: Vec<u8>,
}

/// A page before compression.
#[derive(Debug, Default)]
pub(crate) struct PageBody {
    pub bytes: Vec<u8>,
    /// Where one kind of bytes ends and another starts, such as levels and values.
    pub cuts: Vec<usize>,
}

impl PageBody {
    pub fn clear(&mut self) -> &mut Self {
        self.bytes.clear();
        self.cuts.clear();
        self
    }
}

impl Workspace {
    /// The size that the body would be compressed to.
    pub(crate) fn compressed_size(&mut self, compression: Compression) -> Result<usize, Error> {
        self.compressed.clear();
        let PageBody { bytes, cuts } = &self.body;
        self.compressor.compress_parts(compression, bytes, cuts, &mut self.compressed)?;
        Ok(self.compressed.len())
    }

    /// Those slots of `width` bytes that are `present`. They are copied unless all of them are.
    pub(crate) fn without_nulls<'a>(
        &'a mut self,
        slots: &'a [u8],
        width: usize,
        present: Option<Bits<'_>>,
    ) -> &'a [u8] {
        let Some(present) = present else { return slots };
        let room = slots.len() + SPACING_SLACK;
        if self.dense.len() < room {
            self.dense.resize(room, 0);
        }
        let len = lamella_kernels::compress(width, slots, present, &mut self.dense);
        &self.dense[..len * width]
    }
}
