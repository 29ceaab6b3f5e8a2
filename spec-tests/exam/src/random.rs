use quickcheck::{Arbitrary, Gen};

/// Seeded random choices.
pub struct Random(Gen);

impl Random {
    /// The same seed gives the same choices.
    pub fn new(seed: u64) -> Self {
        Self(Gen::from_size_and_seed(100, seed))
    }

    /// Any value of a type, with quickcheck's leaning to its extremes.
    pub fn any<T: Arbitrary>(&mut self) -> T {
        T::arbitrary(&mut self.0)
    }

    /// A number of up to `width` bits.
    pub fn bits(&mut self, width: u32) -> u64 {
        self.any::<u64>().unbounded_shr(64 - width)
    }

    /// A number less than `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.any::<usize>() % limit
    }

    /// True once in about `times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times / 2
    }

    /// `len` arbitrary bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.any()).collect()
    }
}
