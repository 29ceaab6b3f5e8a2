use std::fmt;

use crate::{Codec, Error};

/// The bytes written, or the library's account of the damage.
type Outcome = Result<usize, Box<dyn std::error::Error>>;

/// Decompresses pages, keeping each codec's context from one to the next.
#[derive(Default)]
pub struct Decompressor {
    #[cfg(feature = "gzip")]
    inflate: Option<Box<sirocco::inflate::Decoder>>,
    #[cfg(feature = "zstd")]
    zstd: Option<zstd::bulk::Decompressor<'static>>,
}

impl Decompressor {
    /// Fills `output` exactly with what `input` holds.
    pub fn decompress(
        &mut self,
        codec: Codec,
        input: &[u8],
        output: &mut [u8],
    ) -> Result<(), Error> {
        // An all-null page may have no bytes at all here, which most codecs would refuse.
        if output.is_empty() {
            return Ok(());
        }
        let outcome = match codec {
            Codec::Uncompressed => copy(input, output),
            #[cfg(feature = "snappy")]
            Codec::Snappy => crate::snappy::decompress(input, output).map_err(Box::from),
            #[cfg(feature = "gzip")]
            Codec::Gzip => self.gzip(input, output),
            #[cfg(feature = "lzo")]
            Codec::Lzo => lzo(input, output),
            #[cfg(feature = "brotli")]
            Codec::Brotli => brotli(input, output),
            #[cfg(feature = "lz4")]
            Codec::Lz4 => legacy_lz4(input, output),
            #[cfg(feature = "zstd")]
            Codec::Zstd => self.zstd(input, output),
            #[cfg(feature = "lz4")]
            Codec::Lz4Raw => lz4_block(input, output),
            #[allow(unreachable_patterns)]
            _ => return Err(Error::Disabled(codec)),
        };
        match outcome {
            Ok(actual) if actual == output.len() => Ok(()),
            Ok(actual) => Err(Error::WrongSize { codec, expected: output.len(), actual }),
            Err(reason) => Err(Error::Damaged { codec, reason: reason.to_string() }),
        }
    }

    #[cfg(feature = "gzip")]
    fn gzip(&mut self, mut input: &[u8], output: &mut [u8]) -> Outcome {
        use sirocco::{Format, inflate::Decoder};

        // Arrow C++ takes a zlib wrapper here as well, so writers that use one go unnoticed.
        let format = if input.starts_with(b"\x1f") { Format::Gzip } else { Format::Zlib };
        self.inflate.take_if(|decoder| decoder.format() != format);
        let decoder = self.inflate.get_or_insert_with(|| Box::new(Decoder::new(format)));
        let mut written = 0;
        while !input.is_empty() {
            decoder.reset();
            let member = decoder.decompress(input, &mut output[written..], true)?;
            if !member.done {
                return Err(TOO_LONG.into());
            }
            written += member.output.len();
            input = &input[member.consumed..];
        }
        Ok(written)
    }

    /// One call reads every frame, and needs no window beyond `output`.
    #[cfg(feature = "zstd")]
    fn zstd(&mut self, input: &[u8], output: &mut [u8]) -> Outcome {
        Ok(self.zstd.get_or_insert_default().decompress_to_buffer(input, output)?)
    }
}

impl fmt::Debug for Decompressor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decompressor").finish_non_exhaustive()
    }
}

#[cfg(any(feature = "brotli", feature = "gzip", feature = "lz4"))]
const TOO_LONG: &str = "it holds more bytes than were expected";

fn copy(input: &[u8], output: &mut [u8]) -> Outcome {
    if input.len() == output.len() {
        output.copy_from_slice(input);
    }
    Ok(input.len())
}

#[cfg(feature = "brotli")]
fn brotli(input: &[u8], output: &mut [u8]) -> Outcome {
    use brotli_decompressor::BrotliResult;

    let info = brotli_decompressor::brotli_decode(input, output);
    match info.result {
        BrotliResult::ResultSuccess => Ok(info.decoded_size),
        BrotliResult::NeedsMoreOutput => Err(TOO_LONG.into()),
        BrotliResult::NeedsMoreInput => Err("it ends early".into()),
        BrotliResult::ResultFailure => Err(format!("{:?}", info.error_code).into()),
    }
}

#[cfg(feature = "lz4")]
fn lz4_block(input: &[u8], output: &mut [u8]) -> Outcome {
    // The library takes both lengths as C ints.
    i32::try_from(input.len())?;
    Ok(lz4::block::decompress_to_buffer(input, Some(output.len().try_into()?), output)?)
}

/// Writers have meant three things by `LZ4`, and a file does not say which.
#[cfg(feature = "lz4")]
fn legacy_lz4(input: &[u8], output: &mut [u8]) -> Outcome {
    use std::io::Read;

    // No bare block starts like this: its first match would come before any literal.
    const FRAME_MAGIC: [u8; 4] = 0x184d_2204_u32.to_le_bytes();

    if crate::hadoop::unframe(input, output, |piece, out| lz4_block(piece, out).ok()).is_some() {
        Ok(output.len())
    } else if input.starts_with(&FRAME_MAGIC) {
        let mut frame = lz4::Decoder::new(input)?;
        frame.read_exact(output)?;
        if frame.read(&mut [0])? > 0 {
            return Err(TOO_LONG.into());
        }
        frame.finish().1?;
        Ok(output.len())
    } else {
        lz4_block(input, output)
    }
}

#[cfg(feature = "lzo")]
fn lzo(input: &[u8], output: &mut [u8]) -> Outcome {
    use crate::lzo::decompress;

    match crate::hadoop::unframe(input, output, decompress) {
        Some(()) => Ok(output.len()),
        None => Ok(decompress(input, output).ok_or("it is not an LZO1X block of this length")?),
    }
}
