//! Taking little-endian fields off the front of the input, and checking them.

use bytemuck::{Pod, pod_read_unaligned};

use crate::error::Error;

#[inline(always)]
pub(crate) fn take<'a>(bytes: &mut &'a [u8], len: usize) -> Result<&'a [u8], Error> {
    bytes.split_off(..len).ok_or(Error::Truncated)
}

#[inline(always)]
pub(crate) fn field<T: Pod>(bytes: &mut &[u8]) -> Result<T, Error> {
    take(bytes, size_of::<T>()).map(pod_read_unaligned)
}

#[inline(always)]
pub(crate) fn check(field: &'static str, value: impl Into<i64>, valid: bool) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::OutOfRange { field, value: value.into() }) }
}
