//! The framing that Hadoop's `BlockCompressorStream` puts around LZ4 and LZO. All sizes are big-endian.
//!
//! ```text
//! stream := block*
//! block  := <uncompressed size: u32> piece+     pieces follow until they have given that size
//! piece  := <compressed size: u32> <bytes>
//! ```

/// Fills `output` if `input` is so framed and all its sizes agree. `codec` decompresses one piece and
/// returns the bytes it wrote.
pub(crate) fn unframe(
    mut input: &[u8],
    mut output: &mut [u8],
    codec: impl Fn(&[u8], &mut [u8]) -> Option<usize>,
) -> Option<()> {
    while !input.is_empty() {
        let mut block = output.split_off_mut(..size(&mut input)?)?;
        while !block.is_empty() {
            let piece_len = size(&mut input)?;
            let written = codec(input.split_off(..piece_len)?, block)?;
            block.split_off_mut(..written)?;
        }
    }
    output.is_empty().then_some(())
}

fn size(input: &mut &[u8]) -> Option<usize> {
    let (size, rest) = input.split_first_chunk()?;
    *input = rest;
    usize::try_from(u32::from_be_bytes(*size)).ok()
}
