//! A Snappy block, decompressed a part at a time.

/// Snappy's compressors take their input in fragments of this many bytes, or of a fraction of it.
pub const SNAPPY_FRAGMENT: usize = 64 << 10;

/// A place between two fragments of a Snappy block.
///
/// The usual compressors let no element reach from one fragment into another, so each can be
/// decompressed alone, into memory that is small enough to stay in the cache. The format does not
/// promise that, so a caller must be ready to decompress the block whole.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "snappy"), expect(dead_code))]
pub struct SnappyFragments {
    read: usize,
    bytes_left: usize,
}

#[cfg(feature = "snappy")]
impl SnappyFragments {
    /// The start of `block`. `None` unless it states that it holds `len` bytes.
    pub fn new(block: &[u8], len: usize) -> Option<Self> {
        let (stated, read) = <u64 as integer_encoding::VarInt>::decode_var(block)?;
        (stated == len as u64).then_some(Self { read, bytes_left: len })
    }

    /// Fills `output` with the next bytes of `block`: some whole fragments, or all that is left.
    /// False if they depend on other fragments or are damaged.
    pub fn decompress_next(&mut self, block: &[u8], output: &mut [u8]) -> bool {
        let input = block.get(self.read..).unwrap_or_default();
        let Ok(end) = crate::snappy::decode_elements(input, output) else { return false };
        let Some(bytes_left) = self.bytes_left.checked_sub(output.len()) else { return false };
        if end.written < output.len() || (bytes_left == 0 && end.read < input.len()) {
            return false;
        }
        *self = Self { read: self.read + end.read, bytes_left };
        true
    }
}

/// Without the feature `snappy`, no block can be read so.
#[cfg(not(feature = "snappy"))]
#[expect(missing_docs)]
impl SnappyFragments {
    pub fn new(_block: &[u8], _len: usize) -> Option<Self> {
        None
    }

    pub fn decompress_next(&mut self, _block: &[u8], _output: &mut [u8]) -> bool {
        false
    }
}
