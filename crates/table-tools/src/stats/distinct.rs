//! HyperLogLog: an estimate of how many different values there are, in 8 KiB.
//!
//! A value's hash chooses a register, which keeps the longest run of zeros seen in the rest of a
//! hash. Ertl's estimator needs no table of corrections, for few values or for many.

use std::f64::consts::LN_2;
use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

const INDEX_BITS: u32 = 13;
const REGISTERS: usize = 1 << INDEX_BITS;

/// Takes no memory until it has a value.
#[derive(Clone, Default)]
pub struct DistinctValues(Option<Box<Registers>>);

#[derive(Clone)]
pub struct Registers([u8; REGISTERS]);

impl Registers {
    #[inline(always)]
    pub fn add_number(&mut self, bits: u64) {
        // The finalizer of SplitMix64, which spreads ids that count up as it does random numbers.
        let mut hash = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
        hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        self.add_hash(hash ^ (hash >> 31));
    }

    #[inline(always)]
    pub fn add_bytes(&mut self, bytes: &[u8]) {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write_usize(bytes.len());
        hasher.write(bytes);
        self.add_hash(hasher.finish());
    }

    #[inline(always)]
    fn add_hash(&mut self, hash: u64) {
        let register = &mut self.0[(hash >> (64 - INDEX_BITS)) as usize];
        let rank = (hash | 1 << (64 - INDEX_BITS)).trailing_zeros() as u8 + 1;
        // This is soon almost never true, and a branch saves repeated values from waiting on a store.
        if rank > *register {
            *register = rank;
        }
    }
}

impl DistinctValues {
    pub fn registers(&mut self) -> &mut Registers {
        self.0.get_or_insert_with(|| Box::new(Registers([0; REGISTERS])))
    }

    pub fn merge(&mut self, other: &Self) {
        let Some(theirs) = &other.0 else { return };
        for (ours, theirs) in self.registers().0.iter_mut().zip(theirs.0) {
            *ours = theirs.max(*ours);
        }
    }

    pub fn estimate(&self) -> u64 {
        let Some(registers) = &self.0 else { return 0 };
        let mut registers_by_rank = [0.0; 66 - INDEX_BITS as usize];
        for rank in registers.0 {
            registers_by_rank[usize::from(rank)] += 1.0;
        }
        let count = REGISTERS as f64;
        let mut sum = 0.0;
        for with_rank in registers_by_rank[1..].iter().rev() {
            sum = (sum + with_rank) / 2.0;
        }
        sum += count * weight_of_empty(registers_by_rank[0] / count);
        (count * count / (2.0 * LN_2 * sum)).round() as u64
    }
}

/// Ertl's σ of the share of registers that are empty: x + x² + 2x⁴ + 4x⁸ + …
fn weight_of_empty(share: f64) -> f64 {
    let mut sum = share;
    let mut power = share;
    for doublings in 0..64 {
        power *= power;
        sum += power * 2f64.powi(doublings);
    }
    sum
}
