//! A block: eight words, in each of which a hash has one bit.

/// The size of a block.
pub const BLOCK_BYTES: usize = 32;

/// The specification's multipliers, one for each word.
const SALT: [u32; 8] = [
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31,
];

/// The number of the block for `hash`. Multiplying and shifting works for any number of blocks.
#[inline]
pub(crate) fn choose(hash: u64, blocks: usize) -> usize {
    (((hash >> 32) * blocks as u64) >> 32) as usize
}

/// The bit that `hash` has in each word.
#[inline]
fn mask(hash: u64) -> [u32; 8] {
    SALT.map(|salt| 1 << ((hash as u32).wrapping_mul(salt) >> 27))
}

#[inline]
pub(crate) fn insert(block: &mut [u8; BLOCK_BYTES], hash: u64) {
    for (word, bit) in block.as_chunks_mut().0.iter_mut().zip(mask(hash)) {
        *word = (u32::from_le_bytes(*word) | bit).to_le_bytes();
    }
}

/// Probes the block that [`Layout::block`](crate::Layout::block) names for `hash`.
#[inline]
pub fn block_may_contain(block: &[u8; BLOCK_BYTES], hash: u64) -> bool {
    let words = block.as_chunks().0;
    words.iter().zip(mask(hash)).all(|(word, bit)| u32::from_le_bytes(*word) & bit != 0)
}

/// For each word of `block`, the number of the bit that `hash` has there, and whether it is set.
pub fn block_bits(block: &[u8; BLOCK_BYTES], hash: u64) -> [(u32, bool); 8] {
    let words = block.as_chunks().0;
    let mask = mask(hash);
    std::array::from_fn(|at| (mask[at].ilog2(), u32::from_le_bytes(words[at]) & mask[at] != 0))
}

/// The chance that a random hash finds its bit set in every word of `block`.
pub(crate) fn chance_of_passing(block: &[u8; BLOCK_BYTES]) -> f64 {
    let words = block.as_chunks().0;
    let ones = words.iter().map(|word| u64::from(u32::from_le_bytes(*word).count_ones()));
    ones.product::<u64>() as f64 / 32f64.powi(8)
}

/// The chance of a false positive where blocks hold `load` values on average.
pub(crate) fn false_positive_rate(load: f64) -> f64 {
    // So full a block has every bit set, and the sum below would underflow.
    if load > 400.0 {
        return 1.0;
    }
    // The share of the blocks that hold each number of values follows a Poisson distribution.
    let mut share = (-load).exp();
    let mut rate = 0.0;
    for values in 1..(2.0 * load) as i32 + 40 {
        share *= load / f64::from(values);
        rate += share * (1.0 - (31.0f64 / 32.0).powi(values)).powi(8);
    }
    rate
}
