//! One element at a time, with every check.

pub(super) type Result<T> = std::result::Result<T, &'static str>;

pub(super) const CUT: &str = "it ends inside an element";
pub(super) const TOO_LONG: &str = "it holds more bytes than it states";

/// The longest copy.
pub(super) const LONGEST_COPY: usize = 64;
/// The most bytes past its start that decoding a copy may overwrite.
pub(super) const COPY_REACH: usize = 2 * LONGEST_COPY;

/// A place between two elements.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub read: usize,
    pub written: usize,
}

impl Progress {
    /// Decodes the element that starts here.
    #[inline(always)]
    pub fn after_element(self, input: &[u8], output: &mut [u8]) -> Result<Self> {
        let Self { read, written } = self;
        let input = &input[read..];
        let tag = usize::from(input[0]);
        let count = tag >> 2;
        let number = |bytes: usize| {
            let bytes = input.get(1..=bytes).ok_or(CUT)?;
            Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
        };
        let (size, len, offset) = match tag & 3 {
            0 => {
                let extra = count.saturating_sub(59);
                let len = if extra == 0 { count } else { number(extra)? }.saturating_add(1);
                let literal = input[1 + extra..].get(..len).ok_or(CUT)?;
                output[written..].get_mut(..len).ok_or(TOO_LONG)?.copy_from_slice(literal);
                return Ok(Self { read: read + 1 + extra + len, written: written + len });
            }
            1 => (2, 4 + (count & 7), number(1)? | (tag >> 5) << 8),
            2 => (3, count + 1, number(2)?),
            _ => (5, count + 1, number(4)?),
        };
        if offset == 0 || offset > written {
            return Err("a copy starts outside what precedes it");
        }
        copy(&mut output[written - offset..], offset, len)?;
        Ok(Self { read: read + size, written: written + len })
    }
}

/// The first `N` of `bytes`.
#[inline(always)]
pub(super) fn load<const N: usize>(bytes: &[u8]) -> [u8; N] {
    *bytes.first_chunk().expect("the caller checked for room")
}

/// Repeats the first `offset` bytes of `window` through the `len` after them.
#[inline(always)]
fn copy(window: &mut [u8], offset: usize, len: usize) -> Result<()> {
    if window.len() < offset + COPY_REACH {
        let window = window.get_mut(..offset + len).ok_or(TOO_LONG)?;
        for at in 0..len {
            window[offset + at] = window[at];
        }
    } else if offset <= 8 && offset.is_power_of_two() {
        // A run of one number. Multiplying by 0x01…01, with the right gaps, repeats it through a word.
        let ones = [0x0101_0101_0101_0101, 0x0001_0001_0001_0001, 0x0000_0001_0000_0001, 1];
        let value = u64::from_le_bytes(load(window)) & (u64::MAX >> (64 - 8 * offset));
        let word = value * ones[offset.trailing_zeros() as usize];
        window[offset..][..LONGEST_COPY].as_chunks_mut().0.fill(word.to_le_bytes());
    } else {
        let pattern: [u8; LONGEST_COPY] = load(window);
        let mut at = offset;
        while at < offset + len {
            window[at..][..LONGEST_COPY].copy_from_slice(&pattern);
            at += offset;
        }
    }
    Ok(())
}
