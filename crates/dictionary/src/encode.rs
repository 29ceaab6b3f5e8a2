//! Writing indexes.

use lamella_rle_hybrid::{self as hybrid, BitWidth};

/// Appends `indexes` to `out`, at the least width that holds them.
pub fn encode(indexes: &[u32], out: &mut Vec<u8>) {
    encode_at(indexes, BitWidth::of(lamella_kernels::max(indexes).into()), out);
}

/// Appends `indexes`, each of which must fit `width`, to `out`.
///
/// # Panics
/// If `width` is over 32.
pub fn encode_at(indexes: &[u32], width: BitWidth, out: &mut Vec<u8>) {
    out.push(width.get() as u8);
    hybrid::encode(indexes, width, out);
}
