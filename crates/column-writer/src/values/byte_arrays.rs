//! The byte arrays of the open page, gathered straight into PLAIN.

use std::ops::Range;

use arrow_buffer::Buffer;
use lamella_kernels::Bits;
use lamella_plain::byte_array::PREFIX;

use super::slice::ValueSlice;
use crate::strings::{INLINE_BYTES, Strings, locate_long_view, present_views, total_view_length};
use crate::workspace::Workspace;

/// A value up to this long is moved by one copy of this many bytes, which takes no branch on its
/// length. The next value overwrites the excess.
const WIDE_COPY: usize = 64;

#[derive(Debug)]
pub(crate) struct ByteArrays {
    /// Where each value's length is, and where the last value ends.
    starts: Vec<u32>,
    /// At least [`WIDE_COPY`] longer than the values.
    bytes: Vec<u8>,
}

impl Default for ByteArrays {
    fn default() -> Self {
        Self { starts: vec![0], bytes: Vec::new() }
    }
}

impl ByteArrays {
    /// Appends those `slots` of `strings` that are `present`.
    pub fn append(
        &mut self,
        strings: Strings<'_>,
        slots: Range<usize>,
        present: Option<Bits<'_>>,
        workspace: &mut Workspace,
    ) {
        if let Strings::Views(views, buffers) = strings {
            return self.append_views(present_views(&views[slots], present, workspace), buffers);
        }
        let mut end = self.make_room(slots.len(), strings.total_length(slots.clone()));
        let bytes = self.bytes.as_mut_slice();
        strings.for_each(slots, present, |buffer, range| {
            let len = range.len();
            put(buffer, range, &mut bytes[end..]);
            end += PREFIX + len;
            self.starts.push(end as u32);
        });
    }

    fn append_views(&mut self, views: &[u128], buffers: &[Buffer]) {
        let mut end = self.make_room(views.len(), total_view_length(views));
        let bytes = self.bytes.as_mut_slice();
        self.starts.extend(views.iter().map(|&view| {
            let len = view as u32 as usize;
            if len <= INLINE_BYTES {
                // A short view is a length and then the value, just as in PLAIN.
                bytes[end..end + size_of::<u128>()].copy_from_slice(&view.to_le_bytes());
            } else {
                let (buffer, range) = locate_long_view(view, buffers);
                put(buffer, range, &mut bytes[end..]);
            }
            end += PREFIX + len;
            end as u32
        }));
    }

    /// Makes room for `count` more values of `length` bytes in all, and says where they go.
    fn make_room(&mut self, count: usize, length: usize) -> usize {
        let end = self.starts[self.starts.len() - 1] as usize;
        let room = end + PREFIX * count + length + WIDE_COPY;
        if self.bytes.len() < room {
            self.bytes.resize(room, 0);
        }
        self.starts.reserve(count);
        end
    }

    pub fn as_slice(&self) -> ValueSlice<'_> {
        ValueSlice::Variable { starts: &self.starts, bytes: &self.bytes }
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
    }
}

/// Writes `buffer[range]` in PLAIN at the start of `out`.
#[inline(always)]
fn put(buffer: &[u8], range: Range<usize>, out: &mut [u8]) {
    let len = range.len();
    let (prefix, out) = out.split_at_mut(PREFIX);
    prefix.copy_from_slice(&(len as u32).to_le_bytes());
    match buffer[range.start..].first_chunk::<WIDE_COPY>() {
        Some(wide) if len <= WIDE_COPY => out[..WIDE_COPY].copy_from_slice(wide),
        _ => out[..len].copy_from_slice(&buffer[range]),
    }
}
