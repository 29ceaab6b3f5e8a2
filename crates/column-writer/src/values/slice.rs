//! A view of some of a page's values.

use lamella_kernels::Bits;
use lamella_plain::byte_array::PREFIX;
use lamella_schema::PhysicalType;

/// Values without nulls, in their physical type.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ValueSlice<'a> {
    Booleans(Bits<'a>),
    /// Numbers are aligned.
    Fixed {
        physical_type: PhysicalType,
        width: usize,
        bytes: &'a [u8],
    },
    /// Byte arrays in PLAIN. `starts` says where each one's length is, and where the last ends.
    Variable {
        starts: &'a [u32],
        bytes: &'a [u8],
    },
}

impl<'a> ValueSlice<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::Booleans(bits) => bits.len(),
            Self::Fixed { width, bytes, .. } => bytes.len() / width,
            Self::Variable { starts, .. } => starts.len() - 1,
        }
    }

    /// Their size in PLAIN.
    pub fn plain_bytes(self) -> usize {
        match self {
            Self::Booleans(bits) => bits.len().div_ceil(8),
            Self::Fixed { bytes, .. } => bytes.len(),
            Self::Variable { starts, .. } => (starts[self.len()] - starts[0]) as usize,
        }
    }

    /// The last `len` of them.
    pub fn tail(self, len: usize) -> Self {
        let first = self.len().saturating_sub(len);
        match self {
            Self::Booleans(bits) => Self::Booleans(bits.slice(first..bits.len())),
            Self::Fixed { physical_type, width, bytes } => {
                Self::Fixed { physical_type, width, bytes: &bytes[first * width..] }
            }
            Self::Variable { starts, bytes } => Self::Variable { starts: &starts[first..], bytes },
        }
    }

    /// One value, as statistics and Bloom filters see it.
    #[inline]
    pub fn get(self, index: usize) -> &'a [u8] {
        match self {
            Self::Booleans(bits) if bits.get(index) => &[1],
            Self::Booleans(_) => &[0],
            Self::Fixed { width, bytes, .. } => &bytes[index * width..][..width],
            Self::Variable { starts, bytes } => {
                &bytes[starts[index] as usize + PREFIX..starts[index + 1] as usize]
            }
        }
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u8]> + Clone {
        (0..self.len()).map(move |index| self.get(index))
    }
}
