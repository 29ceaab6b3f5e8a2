use std::fmt;
use std::ops::RangeInclusive;

/// `CompressionCodec` of parquet.thrift, with its numbers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Codec {
    /// The bytes as they are.
    #[default]
    Uncompressed = 0,
    /// A raw Snappy block.
    Snappy = 1,
    /// Gzip members, RFC 1952.
    Gzip = 2,
    /// LZO1X blocks in Hadoop's framing.
    Lzo = 3,
    /// A Brotli stream, RFC 7932.
    Brotli = 4,
    /// LZ4 in one of three framings; deprecated for that reason.
    Lz4 = 5,
    /// Zstandard frames, RFC 8878.
    Zstd = 6,
    /// A bare LZ4 block.
    Lz4Raw = 7,
}

impl Codec {
    /// Every codec, in order of its number.
    pub const ALL: [Self; 8] = [
        Self::Uncompressed,
        Self::Snappy,
        Self::Gzip,
        Self::Lzo,
        Self::Brotli,
        Self::Lz4,
        Self::Zstd,
        Self::Lz4Raw,
    ];

    /// The codec that a footer calls `id`.
    #[inline]
    pub fn from_id(id: i32) -> Option<Self> {
        Self::ALL.get(usize::try_from(id).ok()?).copied()
    }

    /// The codec's number in a footer.
    #[inline]
    pub fn id(self) -> i32 {
        self as i32
    }

    /// The codec's name in the specification.
    pub fn name(self) -> &'static str {
        match self {
            Self::Uncompressed => "UNCOMPRESSED",
            Self::Snappy => "SNAPPY",
            Self::Gzip => "GZIP",
            Self::Lzo => "LZO",
            Self::Brotli => "BROTLI",
            Self::Lz4 => "LZ4",
            Self::Zstd => "ZSTD",
            Self::Lz4Raw => "LZ4_RAW",
        }
    }

    /// The compression levels, for a codec that has them.
    pub fn levels(self) -> Option<RangeInclusive<i32>> {
        match self {
            Self::Gzip => Some(0..=9),
            Self::Brotli => Some(0..=11),
            Self::Zstd => Some(-7..=22),
            _ => None,
        }
    }

    /// If the `output_len` bytes that `input` decompresses to are its own last bytes, where they
    /// start. Snappy stores so what it cannot compress.
    #[inline]
    pub fn verbatim_from(self, input: &[u8], output_len: usize) -> Option<usize> {
        let start = input.len().checked_sub(output_len)?;
        match self {
            Self::Uncompressed => (start == 0).then_some(0),
            #[cfg(feature = "snappy")]
            Self::Snappy => {
                crate::snappy::is_one_literal(&input[..start], output_len).then_some(start)
            }
            _ => None,
        }
    }

    /// Whether `input` is long enough to decompress to `output_len` bytes. Ask before allocating for a
    /// size that an untrusted header states.
    #[inline]
    pub fn could_expand_to(self, input: &[u8], output_len: usize) -> bool {
        output_len <= self.most_output(input.len())
    }

    /// The most that `input_len` bytes can decompress to.
    #[inline]
    pub fn most_output(self, input_len: usize) -> usize {
        let best_ratio = match self {
            Self::Uncompressed => 1,
            // A copy of 64 bytes takes 3.
            Self::Snappy => 22,
            // Each further length byte adds 255 to a match.
            Self::Lz4 | Self::Lz4Raw | Self::Lzo => 255,
            // A match of 258 bytes takes 2 bits.
            Self::Gzip => 1032,
            // A run-length block of 128 KiB takes 4 bytes.
            Self::Zstd => 1 << 15,
            // A meta-block of 16 MiB takes more than 8 bytes for its header and prefix codes.
            Self::Brotli => 1 << 21,
        };
        input_len.saturating_mul(best_ratio)
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
