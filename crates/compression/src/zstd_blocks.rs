//! Zstandard frames whose blocks are laid out by the caller.

use std::io;

use zstd::bulk::Compressor;
use zstd::zstd_safe::zstd_sys::ZSTD_EndDirective::{self, ZSTD_e_end, ZSTD_e_flush};
use zstd::zstd_safe::{self, CCtx, InBuffer, OutBuffer, ResetDirective};

const LARGEST_BLOCK: usize = 128 << 10;
/// A smaller part would not repay a code table.
const LEAST_PART: usize = 512;
/// To end a block early, the library copies its input to a ring of about this size. A larger input
/// would wrap around, and is then compressed more slowly.
const LARGEST_CUT_INPUT: usize = 512 << 10;

/// Appends one frame in which a block ends at each of `cuts`, unless they are too close or the
/// input is large.
pub(crate) fn compress(
    context: &mut Compressor<'_>,
    level: i32,
    input: &[u8],
    cuts: &[usize],
    output: &mut Vec<u8>,
) -> io::Result<()> {
    context.context_mut().reset(ResetDirective::SessionOnly).map_err(failed)?;
    context.set_compression_level(level)?;
    let context = context.context_mut();
    context.set_pledged_src_size(Some(input.len() as u64)).map_err(failed)?;
    output.reserve(zstd_safe::compress_bound(input.len()) + 64 * cuts.len());

    let cuts = if input.len() <= LARGEST_CUT_INPUT { cuts } else { &[] };
    let mut start = 0;
    for &cut in cuts {
        if cut >= start + LEAST_PART && cut + LEAST_PART <= input.len() {
            compress_part(context, &input[start..cut], ZSTD_e_flush, output)?;
            start = cut;
        }
    }
    compress_part(context, &input[start..], ZSTD_e_end, output)
}

/// Appends `part`, and then ends the block or the frame as `directive` says.
fn compress_part(
    context: &mut CCtx<'_>,
    part: &[u8],
    directive: ZSTD_EndDirective,
    output: &mut Vec<u8>,
) -> io::Result<()> {
    let mut part = InBuffer::around(part);
    loop {
        let written = output.len();
        let mut room = OutBuffer::around_pos(output, written);
        match context.compress_stream2(&mut room, &mut part, directive).map_err(failed)? {
            0 => return Ok(()),
            more => output.reserve(more),
        }
    }
}

fn failed(code: zstd_safe::ErrorCode) -> io::Error {
    io::Error::other(zstd_safe::get_error_name(code))
}

/// Appends one frame of raw blocks. `input` has from one byte to under 4 GiB.
pub(crate) fn store(input: &[u8], output: &mut Vec<u8>) {
    // The magic, flags for a four-byte content size, a window of one block, and that size.
    output.extend([0x28, 0xB5, 0x2F, 0xFD, 0x80, 0x38]);
    output.extend((input.len() as u32).to_le_bytes());
    let last = (input.len() - 1) / LARGEST_BLOCK;
    for (index, block) in input.chunks(LARGEST_BLOCK).enumerate() {
        // The size, the type 0 for raw, and whether it is the last block.
        let header = (block.len() as u32) << 3 | u32::from(index == last);
        output.extend(&header.to_le_bytes()[..3]);
        output.extend_from_slice(block);
    }
}
