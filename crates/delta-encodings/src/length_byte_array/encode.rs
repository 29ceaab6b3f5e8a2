use crate::binary_packed;

/// Appends `values` to `out`. It goes over them twice.
///
/// Values that are already joined need only [`binary_packed::encode`] of their lengths before them.
///
/// # Panics
/// If a value has 2 GiB or more.
pub fn encode<I>(values: I, out: &mut Vec<u8>)
where
    I: IntoIterator<Item: AsRef<[u8]>, IntoIter: Clone>,
{
    let values = values.into_iter();
    let lengths: Vec<i32> = values.clone().map(|value| length(value.as_ref())).collect();
    binary_packed::encode(&lengths, out);
    out.reserve(lengths.iter().map(|&length| length as usize).sum());
    for value in values {
        out.extend_from_slice(value.as_ref());
    }
}

#[inline]
pub(crate) fn length(value: &[u8]) -> i32 {
    i32::try_from(value.len()).expect("a byte array is shorter than 2 GiB")
}
