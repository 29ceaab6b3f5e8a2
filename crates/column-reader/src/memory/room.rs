use std::hint::black_box;

use crate::ErrorKind;

/// A program that cannot have this much is past saving: even an error takes memory.
const SMALLEST_CHECKED: usize = 256 << 10;

/// Fails if the allocator would refuse `bytes`. It goes before work whose own allocations, such as
/// Arrow's, abort when they fail. The memory is handed straight back, untouched.
#[inline]
pub fn ensure_room(bytes: usize) -> Result<(), ErrorKind> {
    if bytes >= SMALLEST_CHECKED {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(bytes).map_err(|_| ErrorKind::OutOfMemory(bytes))?;
        black_box(room);
    }
    Ok(())
}
