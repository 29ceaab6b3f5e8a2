//! A quick first test for a long `IN` list.

/// With this many bits for each member, about one in 32 of the other values gets through.
const BITS_PER_MEMBER: usize = 32;

/// A short list gets more bits than that, since 4 KiB stays in the cache anyway.
const LEAST_BITS: usize = 1 << 15;

/// A bit for each hash of a member. It turns away most other values, with no branch.
#[derive(Debug, Clone)]
pub(crate) struct HashFilter {
    words: Vec<u64>,
    /// A 64-bit hash that is shifted right this far numbers a bit.
    shift: u32,
}

impl HashFilter {
    pub fn with_capacity(members: usize) -> Self {
        let bits = (members * BITS_PER_MEMBER).max(LEAST_BITS).next_power_of_two();
        Self { words: vec![0; bits / 64], shift: 64 - bits.ilog2() }
    }

    pub fn insert(&mut self, member: u64) {
        let bit = self.bit_of(member);
        self.words[bit / 64] |= 1 << (bit % 64);
    }

    #[inline(always)]
    pub fn may_contain(&self, value: u64) -> bool {
        let bit = self.bit_of(value);
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    /// Fibonacci hashing: the high bits of a product depend on all the bits of the value.
    #[inline(always)]
    fn bit_of(&self, value: u64) -> usize {
        (value.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }
}
