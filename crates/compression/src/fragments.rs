//! A Snappy block, decompressed a part at a time.

/// Snappy's compressors take their input in fragments of this many bytes, or of a fraction of it.
pub const SNAPPY_FRAGMENT: usize = 64 << 10;

/// A place between two fragments of a Snappy block.
///
/// The usual compressors let no element reach from one fragment into another, so each can be
/// decompressed alone, into memory that is small enough to stay in the cache. The format does not
/// promise that, so a caller must be ready to decompress the block whole.
#[derive(Clone, Debug)]
pub struct SnappyFragments {
    position: usize,
}

impl SnappyFragments {
    /// The first fragment of the block that `head` starts. `None` unless it states that it holds
    /// `len` bytes.
    #[cfg_attr(not(feature = "snappy"), expect(unused_variables))]
    pub fn new(head: &[u8], len: usize) -> Option<Self> {
        #[cfg(feature = "snappy")]
        if let Some((stated, position)) = <u64 as integer_encoding::VarInt>::decode_var(head)
            && stated == len as u64
        {
            return Some(Self { position });
        }
        None
    }

    /// The most bytes that the usual compressors make of fragments that hold `len`.
    pub fn most_input(len: usize) -> usize {
        len.saturating_add(len / 6 + 32)
    }

    /// Where in the block the next fragment starts.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Fills `output` with some whole fragments, or with all that is left. `input` is the block from
    /// the [`position`](Self::position) on. False if they depend on other fragments or are damaged.
    #[cfg_attr(not(feature = "snappy"), expect(unused_variables))]
    pub fn decompress_next(&mut self, input: &[u8], output: &mut [u8]) -> bool {
        #[cfg(feature = "snappy")]
        if let Ok(end) = crate::snappy::decode_elements(input, output)
            && end.written == output.len()
        {
            self.position += end.read;
            return true;
        }
        false
    }
}
