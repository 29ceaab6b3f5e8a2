use crate::width::{BitWidth, Word};

/// Why values could not be unpacked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input ends before the values asked for.
    #[error("the bit-packed data ends before its last value")]
    Truncated,
    /// The output type is narrower than the packed values.
    #[error("values of {width} bits do not fit {bits}-bit integers")]
    TooWide {
        /// The width of the packed values.
        width: BitWidth,
        /// The width of the output type.
        bits: u32,
    },
}

impl BitWidth {
    /// Checks that a `T` can hold values of this width.
    #[inline]
    pub const fn check<T: Word>(self) -> Result<(), Error> {
        if self.get() <= T::BITS {
            Ok(())
        } else {
            Err(Error::TooWide { width: self, bits: T::BITS })
        }
    }
}
