//! Zstandard frames whose blocks are laid out by the caller.

use std::io;

use zstd::bulk::Compressor;
use zstd::zstd_safe::zstd_sys::ZSTD_EndDirective::{ZSTD_e_end, ZSTD_e_flush};
use zstd::zstd_safe::{self, InBuffer, OutBuffer, ResetDirective};

const LARGEST_BLOCK: usize = 128 << 10;
/// A smaller part would not repay a code table.
const LEAST_PART: usize = 512;

/// Appends one frame in which a block ends at each of `cuts`, unless they are too close.
pub(crate) fn compress(
    context: &mut Compressor<'_>,
    level: i32,
    input: &[u8],
    cuts: &[usize],
    output: &mut Vec<u8>,
) -> io::Result<()> {
    let failed = |code| io::Error::other(zstd_safe::get_error_name(code));
    context.context_mut().reset(ResetDirective::SessionOnly).map_err(failed)?;
    context.set_compression_level(level)?;
    let context = context.context_mut();
    context.set_pledged_src_size(Some(input.len() as u64)).map_err(failed)?;
    output.reserve(zstd_safe::compress_bound(input.len()) + 64 * cuts.len());

    let mut start = 0;
    for (end, directive) in
        cuts.iter().map(|&cut| (cut, ZSTD_e_flush)).chain([(input.len(), ZSTD_e_end)])
    {
        if directive == ZSTD_e_flush && (end < start + LEAST_PART || end + LEAST_PART > input.len())
        {
            continue;
        }
        let mut part = InBuffer::around(&input[start..end]);
        loop {
            let written = output.len();
            let mut room = OutBuffer::around_pos(output, written);
            match context.compress_stream2(&mut room, &mut part, directive).map_err(failed)? {
                0 => break,
                more => output.reserve(more),
            }
        }
        start = end;
    }
    Ok(())
}

/// Appends one frame of raw blocks. `input` has from one byte to under 4 GiB.
pub(crate) fn store(input: &[u8], output: &mut Vec<u8>) {
    // The magic, flags for a four-byte content size, a window of one block, and that size.
    output.extend([0x28, 0xB5, 0x2F, 0xFD, 0x80, 0x38]);
    output.extend((input.len() as u32).to_le_bytes());
    let last = (input.len() - 1) / LARGEST_BLOCK;
    for (index, block) in input.chunks(LARGEST_BLOCK).enumerate() {
        let header = (block.len() as u32) << 3 | u32::from(index == last);
        output.extend(&header.to_le_bytes()[..3]);
        output.extend_from_slice(block);
    }
}
