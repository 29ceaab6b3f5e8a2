//! LZO1X blocks.
//!
//! A block is a run of instructions. The low two bits `SS` of a copy say how many literal bytes
//! follow it, and the number of literals that came last decides what a code below 16 means.
//!
//! ```text
//! 0000LLLL                     after no literals: L + 3 literals
//! 0000DDSS HHHHHHHH            after 1 to 3: copy 2 bytes from 4H + D + 1 back
//! 0000DDSS HHHHHHHH            after more: copy 3 bytes from 4H + D + 2049 back
//! 0001HLLL <u16: D << 2 | S>   copy L + 2 bytes from 16384 (H + 1) + D back; the end if H = D = 0
//! 001LLLLL <u16: D << 2 | S>   copy L + 2 bytes from D + 1 back
//! LLLDDDSS HHHHHHHH            for L from 2 up: copy L + 1 bytes from 8H + D + 1 back
//! ```
//!
//! In the instructions that start `000` or `001`, an L of 0 means that the length goes on in the
//! next bytes. A first byte above 17 is the number of literals that follow it, plus 17.

const FIRST_LITERALS: u8 = 17;
const FAR: usize = 16 << 10;

/// Decompresses into the start of `output`, and returns the bytes written. `None` if the block is
/// damaged or holds more.
pub(crate) fn decompress(mut input: &[u8], output: &mut [u8]) -> Option<usize> {
    let input = &mut input;
    let mut written = 0;
    let mut literals = 0;
    if *input.first()? > FIRST_LITERALS {
        literals = byte(input)? - usize::from(FIRST_LITERALS);
    }
    loop {
        output[written..].get_mut(..literals)?.copy_from_slice(input.split_off(..literals)?);
        written += literals;

        let code = byte(input)?;
        let (len, distance, following) = match code {
            0..16 if literals == 0 => {
                literals = length(code, 15, input)?.checked_add(3)?;
                continue;
            }
            0..16 if literals < 4 => (2, 4 * byte(input)? + (code >> 2) + 1, code),
            0..16 => (3, 4 * byte(input)? + (code >> 2) + 2049, code),
            16..32 => {
                let len = length(code, 7, input)?.checked_add(2)?;
                let operand = byte(input)? | byte(input)? << 8;
                let beyond = (code >> 3 & 1) * FAR + (operand >> 2);
                if beyond == 0 {
                    return input.is_empty().then_some(written);
                }
                (len, FAR + beyond, operand)
            }
            32..64 => {
                let len = length(code, 31, input)?.checked_add(2)?;
                let operand = byte(input)? | byte(input)? << 8;
                (len, (operand >> 2) + 1, operand)
            }
            _ => ((code >> 5) + 1, 8 * byte(input)? + (code >> 2 & 7) + 1, code),
        };
        let window =
            output[written.checked_sub(distance)?..].get_mut(..distance.checked_add(len)?)?;
        repeat_start(window, distance);
        written += len;
        literals = following & 3;
    }
}

fn byte(input: &mut &[u8]) -> Option<usize> {
    input.split_off_first().map(|&byte| byte.into())
}

/// The length in the bits `mask` of `code`. If they are 0, it is `mask`, plus 255 for each zero
/// byte that follows, plus the byte after those.
fn length(code: usize, mask: usize, input: &mut &[u8]) -> Option<usize> {
    if code & mask != 0 {
        return Some(code & mask);
    }
    let mut len = mask;
    loop {
        match byte(input)? {
            0 => len = len.checked_add(255)?,
            last => return len.checked_add(last),
        }
    }
}

/// Fills `window` with repeats of its first `period` bytes.
fn repeat_start(window: &mut [u8], period: usize) {
    let mut filled = period;
    while filled < window.len() {
        let step = filled.min(window.len() - filled);
        window.copy_within(..step, filled);
        filled += step;
    }
}
