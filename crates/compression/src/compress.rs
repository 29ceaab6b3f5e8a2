//! Compressing pages.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::{fmt, io};

use crate::{Codec, Error};

/// A codec that can be written, and one of its levels. Parses from text such as `snappy` or `zstd:3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Compression {
    codec: Codec,
    level: i32,
}

impl Compression {
    /// No compression.
    pub const NONE: Self = Self { codec: Codec::Uncompressed, level: 0 };
    /// Snappy.
    pub const SNAPPY: Self = Self { codec: Codec::Snappy, level: 0 };
    /// Zstandard at level 1.
    pub const ZSTD: Self = Self { codec: Codec::Zstd, level: 1 };

    /// `codec` at `level`, or at its default level.
    pub fn new(codec: Codec, level: Option<i32>) -> Result<Self, Error> {
        let default = match codec {
            Codec::Lz4 | Codec::Lzo => return Err(Error::ReadOnly(codec)),
            Codec::Uncompressed | Codec::Snappy | Codec::Lz4Raw => 0,
            Codec::Brotli | Codec::Zstd => 1,
            Codec::Gzip => 6,
        };
        match (level, levels(codec)) {
            (None, _) => Ok(Self { codec, level: default }),
            (Some(level), Some(levels)) if levels.contains(&level) => Ok(Self { codec, level }),
            (Some(_), levels) => Err(bad_level(codec, levels)),
        }
    }

    /// The codec to name in the footer.
    pub fn codec(self) -> Codec {
        self.codec
    }

    /// The level, for a codec that has them.
    pub fn level(self) -> Option<i32> {
        match self.codec {
            Codec::Lz4Raw if self.level == 0 => None,
            codec => levels(codec).map(|_| self.level),
        }
    }
}

fn levels(codec: Codec) -> Option<RangeInclusive<i32>> {
    if codec == Codec::Lz4Raw { Some(1..=12) } else { codec.levels() }
}

fn bad_level(codec: Codec, levels: Option<RangeInclusive<i32>>) -> Error {
    match levels {
        Some(levels) => Error::Level { codec, levels },
        None => Error::NoLevels(codec),
    }
}

impl FromStr for Compression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, level) = match text.split_once(':') {
            Some((name, level)) => (name, Some(level)),
            None => (text, None),
        };
        let codec = match name.trim().to_ascii_uppercase().replace('-', "_").as_str() {
            "NONE" => Codec::Uncompressed,
            // In pyarrow and Polars too, "lz4" means LZ4_RAW and not the deprecated codec.
            "LZ4" => Codec::Lz4Raw,
            "ZSTANDARD" => Codec::Zstd,
            upper => match Codec::ALL.into_iter().find(|codec| codec.name() == upper) {
                Some(codec) => codec,
                None => return Err(Error::UnknownName(name.to_owned())),
            },
        };
        let level = level.map(|level| level.trim().parse()).transpose();
        Self::new(codec, level.map_err(|_| bad_level(codec, levels(codec)))?)
    }
}

impl fmt::Display for Compression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.codec.name().to_ascii_lowercase();
        match (self.codec, self.level()) {
            (Codec::Uncompressed, _) => f.pad("none"),
            (_, None) => f.pad(&name),
            (_, Some(level)) => f.pad(&format!("{name}:{level}")),
        }
    }
}

/// Compresses pages, keeping each codec's context from one to the next.
#[derive(Default)]
pub struct Compressor {
    #[cfg(feature = "snappy")]
    snappy: Option<Box<snap::raw::Encoder>>,
    #[cfg(feature = "zstd")]
    zstd: Option<zstd::bulk::Compressor<'static>>,
    /// Room for a block at its worst, kept so that it is zeroed only once.
    #[cfg(any(feature = "lz4", feature = "snappy"))]
    scratch: Vec<u8>,
}

impl Compressor {
    /// Appends `input`, compressed, to `output`.
    pub fn compress(
        &mut self,
        compression: Compression,
        input: &[u8],
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        let codec = compression.codec;
        let outcome = match codec {
            Codec::Uncompressed => io::Write::write_all(output, input),
            #[cfg(feature = "snappy")]
            Codec::Snappy => {
                let encoder =
                    self.snappy.get_or_insert_with(|| Box::new(snap::raw::Encoder::new()));
                let bound = snap::raw::max_compress_len(input.len());
                block(&mut self.scratch, bound, output, |room| Ok(encoder.compress(input, room)?))
            }
            #[cfg(feature = "gzip")]
            Codec::Gzip => gzip(compression.level, input, output),
            #[cfg(feature = "brotli-encode")]
            Codec::Brotli => brotli(compression.level, input, output),
            #[cfg(feature = "zstd")]
            Codec::Zstd => self.zstd(compression.level, input, output),
            #[cfg(feature = "lz4")]
            Codec::Lz4Raw => lz4::block::compress_bound(input.len()).and_then(|bound| {
                // As in Arrow, the slower search starts at level 3.
                let search = lz4::block::CompressionMode::HIGHCOMPRESSION(compression.level);
                let mode = (compression.level >= 3).then_some(search);
                block(&mut self.scratch, bound, output, |room| {
                    lz4::block::compress_to_buffer(input, mode, false, room)
                })
            }),
            _ => return Err(Error::Disabled(codec)),
        };
        outcome.map_err(|reason| Error::Refused { codec, reason: reason.to_string() })
    }

    /// [`compress`](Self::compress) for an input whose kind of bytes changes at each of `cuts`.
    /// Zstandard starts a block there, so that each part gets an entropy code of its own.
    pub fn compress_parts(
        &mut self,
        compression: Compression,
        input: &[u8],
        #[cfg_attr(not(feature = "zstd"), allow(unused))] cuts: &[usize],
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        match compression.codec {
            #[cfg(feature = "zstd")]
            codec @ Codec::Zstd => {
                let context = self.zstd.get_or_insert_default();
                crate::zstd_blocks::compress(context, compression.level, input, cuts, output)
                    .map_err(|reason| Error::Refused { codec, reason: reason.to_string() })
            }
            _ => self.compress(compression, input, output),
        }
    }

    /// Appends `input`, which is known not to shrink, in the format of `compression`. Snappy and
    /// Zstandard only frame it, so that writing and reading it are each one copy.
    pub fn store(
        &mut self,
        compression: Compression,
        input: &[u8],
        output: &mut Vec<u8>,
    ) -> Result<(), Error> {
        #[cfg(feature = "snappy")]
        if let (Codec::Snappy, Ok(len @ 1..)) = (compression.codec, u32::try_from(input.len())) {
            // The length, then one literal whose own length takes four bytes.
            output.extend(integer_encoding::VarInt::encode_var_vec(len));
            output.push(63 << 2);
            output.extend((len - 1).to_le_bytes());
            output.extend_from_slice(input);
            return Ok(());
        }
        #[cfg(feature = "zstd")]
        if let (Codec::Zstd, Ok(1..)) = (compression.codec, u32::try_from(input.len())) {
            crate::zstd_blocks::store(input, output);
            return Ok(());
        }
        self.compress(compression, input, output)
    }

    #[cfg(feature = "zstd")]
    fn zstd(&mut self, level: i32, input: &[u8], output: &mut Vec<u8>) -> io::Result<()> {
        let context = self.zstd.get_or_insert_default();
        context.set_compression_level(level)?;
        output.reserve(zstd::zstd_safe::compress_bound(input.len()));
        let start = output.len() as u64;
        let mut end = io::Cursor::new(output);
        end.set_position(start);
        context.compress_to_buffer(input, &mut end)?;
        Ok(())
    }
}

impl fmt::Debug for Compressor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Compressor").finish_non_exhaustive()
    }
}

/// Appends what `compress` writes into a slice of `bound` bytes.
#[cfg(any(feature = "lz4", feature = "snappy"))]
fn block(
    scratch: &mut Vec<u8>,
    bound: usize,
    output: &mut Vec<u8>,
    compress: impl FnOnce(&mut [u8]) -> io::Result<usize>,
) -> io::Result<()> {
    scratch.resize(bound.max(scratch.len()), 0);
    let len = compress(&mut scratch[..bound])?;
    output.extend_from_slice(&scratch[..len]);
    Ok(())
}

#[cfg(feature = "gzip")]
fn gzip(level: i32, input: &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    let level = flate2::Compression::new(level.unsigned_abs());
    let mut member = flate2::write::GzEncoder::new(output, level);
    io::Write::write_all(&mut member, input)?;
    member.try_finish()
}

#[cfg(feature = "brotli-encode")]
fn brotli(quality: i32, mut input: &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    let size_hint = input.len();
    let params = brotli::enc::BrotliEncoderParams { quality, size_hint, ..Default::default() };
    brotli::BrotliCompress(&mut input, output, &params)?;
    Ok(())
}
