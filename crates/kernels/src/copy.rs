/// `copy_from_slice` without a call for short values: two moves, which may overlap.
#[inline(always)]
pub(crate) fn copy(from: &[u8], to: &mut [u8]) {
    match from.len() {
        2..4 => ends::<2>(from, to),
        4..8 => ends::<4>(from, to),
        8..16 => ends::<8>(from, to),
        16..=32 => ends::<16>(from, to),
        33..=64 => ends::<32>(from, to),
        _ => to.copy_from_slice(from),
    }
}

#[inline(always)]
fn ends<const LEN: usize>(from: &[u8], to: &mut [u8]) {
    let last = from.len() - LEN;
    to[..LEN].copy_from_slice(&from[..LEN]);
    to[last..][..LEN].copy_from_slice(&from[last..]);
}
