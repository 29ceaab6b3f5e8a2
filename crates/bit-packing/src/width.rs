use std::fmt;

/// The number of bits that each packed value takes: 0 to 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitWidth(u8);

impl BitWidth {
    /// The width of values that are all zero, and take no bytes.
    pub const ZERO: Self = Self(0);
    /// The width of a bitmap.
    pub const ONE: Self = Self(1);

    /// A width of `bits`, unless that is over 64.
    #[inline]
    pub const fn new(bits: u32) -> Option<Self> {
        if bits <= 64 { Some(Self(bits as u8)) } else { None }
    }

    /// The least width that holds every value up to `max`.
    #[inline]
    pub const fn of(max: u64) -> Self {
        Self((u64::BITS - max.leading_zeros()) as u8)
    }

    /// The number of bits.
    #[inline]
    pub const fn get(self) -> u32 {
        self.0 as u32
    }

    /// The greatest value of this width.
    #[inline]
    pub const fn max_value(self) -> u64 {
        low_bits(self.get())
    }

    /// The number of bytes that `count` values occupy, saturating at `usize::MAX`.
    #[inline]
    pub const fn bytes_for(self, count: usize) -> usize {
        let bits = self.0 as usize;
        (count / 8).saturating_mul(bits).saturating_add((count % 8 * bits).div_ceil(8))
    }

    /// Where the value at `index` starts: a byte, and a bit within it.
    #[inline]
    pub const fn locate(self, index: usize) -> (usize, u32) {
        let bit = index as u64 * self.0 as u64;
        ((bit / 8) as usize, (bit % 8) as u32)
    }
}

impl fmt::Display for BitWidth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A mask of the lowest `count` bits, for a `count` up to 64.
#[inline(always)]
pub(crate) const fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The types that values are packed from and unpacked to: `u8`, `u16`, `u32` and `u64`.
pub trait Word: bytemuck::Pod + Eq + Into<u64> + sealed::Sealed {
    /// The size of the type in bits.
    const BITS: u32 = 8 * size_of::<Self>() as u32;
    /// How many fill one 64-byte vector.
    const LANES: usize = 64 / size_of::<Self>();

    /// The low bits of `value`.
    #[inline(always)]
    fn truncate(value: u64) -> Self {
        bytemuck::pod_read_unaligned(&value.to_le_bytes()[..size_of::<Self>()])
    }
}

impl Word for u8 {}
impl Word for u16 {}
impl Word for u32 {}
impl Word for u64 {}

mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u16 {}
    impl Sealed for u32 {}
    impl Sealed for u64 {}
}
