use arrow_buffer::Buffer;
use bytes::Bytes;

use crate::error::ErrorKind;
use crate::memory::{Block, Pool};

/// The size of each buffer for values that had to be rebuilt.
const REBUILT_BYTES: usize = 256 << 10;

/// The buffers that the views of one array point into: pages, as a rule.
#[derive(Debug)]
pub(crate) struct Heap {
    buffers: Vec<Buffer>,
    /// A buffer still being written, and how much of it is used. It comes after the others.
    open: Option<(Block, usize)>,
    /// No less than the sum of the values' lengths.
    pub(crate) bound: usize,
    pub(crate) pool: Pool,
}

impl Heap {
    pub(crate) fn new(pool: &Pool) -> Self {
        Self { buffers: Vec::new(), open: None, bound: 0, pool: pool.clone() }
    }

    /// The number of the buffer that is `bytes`.
    pub(crate) fn attach(&mut self, bytes: &Bytes) -> u32 {
        self.close();
        if !self.buffers.last().is_some_and(|last| std::ptr::eq(last.as_slice(), &**bytes)) {
            self.buffers.push(bytes.clone().into());
        }
        self.buffers.len() as u32 - 1
    }

    /// A buffer with at least `room` unused bytes: its number, its bytes, and how many are used.
    pub(crate) fn open(
        &mut self,
        room: usize,
        likely: usize,
    ) -> Result<(u32, &mut [u8], &mut usize), ErrorKind> {
        let open = match self.open.take() {
            Some((block, used)) if block.len() - used >= room => (block, used),
            full => {
                self.open = full;
                self.close();
                (self.pool.block(likely.min(REBUILT_BYTES).max(room))?, 0)
            }
        };
        let (block, used) = self.open.insert(open);
        Ok((self.buffers.len() as u32, block, used))
    }

    fn close(&mut self) {
        if let Some((mut block, used)) = self.open.take() {
            block.truncate(used);
            self.buffers.push(block.into_buffer());
        }
    }

    pub(crate) fn finish(mut self) -> (Vec<Buffer>, Pool) {
        self.close();
        (self.buffers, self.pool)
    }
}
