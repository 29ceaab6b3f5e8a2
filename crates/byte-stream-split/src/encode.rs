/// Appends `values`, of `width` bytes each, to `out` as `width` streams.
///
/// # Panics
/// If `width` is zero or `values` is not a whole number of values.
pub fn encode(values: &[u8], width: usize, out: &mut Vec<u8>) {
    assert_eq!(values.len() % width, 0, "the bytes are not a whole number of values");
    let start = out.len();
    out.resize(start + values.len(), 0);
    lamella_kernels::split_streams(values, width, &mut out[start..], values.len() / width);
}
