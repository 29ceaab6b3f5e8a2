//! Any text as a JSON string or a CSV cell.

use super::digits::{WINDOW, append_start};
use super::printer::{Style, Write};

/// The bytes that are searched at once in a long text.
const BLOCK: usize = 16;

/// A text together with what follows it in memory, which lets a short one be read as a whole window.
#[derive(Clone, Copy)]
pub(super) struct Padded<'a> {
    pub onward: &'a [u8],
    pub length: usize,
}

impl<'a> Padded<'a> {
    #[inline(always)]
    fn bytes(self) -> &'a [u8] {
        &self.onward[..self.length]
    }

    /// The window that starts with the text, if the text is short and has no special byte.
    #[inline(always)]
    fn ordinary_window(self, is_special: impl Fn(u8) -> bool) -> Option<&'a [u8; WINDOW]> {
        const MASKS: [[u8; WINDOW]; 2] = [[1; WINDOW], [0; WINDOW]];
        let window = self.onward.first_chunk::<WINDOW>()?;
        let mask =
            MASKS.as_flattened()[WINDOW.checked_sub(self.length)?..].first_chunk::<WINDOW>()?;
        let mut found = 0;
        for (&byte, &is_in_text) in window.iter().zip(mask) {
            found |= u8::from(is_special(byte)) & is_in_text;
        }
        (found == 0).then_some(window)
    }

    #[inline(always)]
    pub fn append_plain(self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.bytes());
    }

    #[inline(always)]
    pub fn append_json(self, out: &mut Vec<u8>) {
        let Some(window) = self.ordinary_window(is_special_in_json) else {
            return json_string(self.bytes(), out);
        };
        out.push(b'"');
        append_start(window, self.length, out);
        out.push(b'"');
    }

    #[inline(always)]
    pub fn append_csv(self, delimiter: u8, out: &mut Vec<u8>) {
        match self.ordinary_window(|byte| is_special_in_csv(byte, delimiter)) {
            Some(window) if self.length > 0 => append_start(window, self.length, out),
            _ => csv_cell(self.bytes(), delimiter, out),
        }
    }
}

#[inline(always)]
fn is_special_in_json(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

#[inline(always)]
fn is_special_in_csv(byte: u8, delimiter: u8) -> bool {
    (byte == delimiter) | (byte == b'"') | (byte == b'\n') | (byte == b'\r')
}

/// Appends `text`, which is UTF-8, as a JSON string.
pub fn json_string(mut text: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    while let Some(special) = copy_until(&mut text, is_special_in_json, out) {
        match special {
            b'"' | b'\\' => out.extend_from_slice(&[b'\\', special]),
            b'\n' => out.extend_from_slice(b"\\n"),
            b'\r' => out.extend_from_slice(b"\\r"),
            b'\t' => out.extend_from_slice(b"\\t"),
            0x08 => out.extend_from_slice(b"\\b"),
            0x0c => out.extend_from_slice(b"\\f"),
            _ => {
                out.extend_from_slice(b"\\u00");
                out.extend_from_slice(&hexadecimal_pair(special));
            }
        }
    }
    out.push(b'"');
}

/// Appends `text` as a CSV cell: in quotes if it is empty, or holds a quote, a line break or `delimiter`.
pub fn csv_cell(mut text: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    if !text.is_empty() && !contains(text, |byte| is_special_in_csv(byte, delimiter)) {
        return out.extend_from_slice(text);
    }
    out.push(b'"');
    while copy_until(&mut text, |byte| byte == b'"', out).is_some() {
        out.extend_from_slice(b"\"\"");
    }
    out.push(b'"');
}

/// Makes a CSV cell of what `write` appends, if the style is CSV.
pub(super) fn as_cell(style: Style, write: Write<'_>) -> Write<'_> {
    let Style::Csv { delimiter } = style else { return write };
    let scratch = std::cell::RefCell::new(Vec::new());
    Box::new(move |index, out| {
        let mut text = scratch.borrow_mut();
        text.clear();
        write(index, &mut text);
        csv_cell(&text, delimiter, out);
    })
}

#[inline(always)]
pub(super) fn hexadecimal_pair(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15]
        .map(|nibble| if nibble < 10 { b'0' + nibble } else { b'a' - 10 + nibble })
}

/// A byte of all ones for each special byte. With no early exit, the test runs on vectors.
#[inline(always)]
fn special_bytes(block: &[u8; BLOCK], is_special: &impl Fn(u8) -> bool) -> [u8; BLOCK] {
    let mut marks = [0; BLOCK];
    for (mark, &byte) in marks.iter_mut().zip(block) {
        *mark = if is_special(byte) { 0xff } else { 0 };
    }
    marks
}

#[inline(always)]
fn has_special(block: &[u8; BLOCK], is_special: &impl Fn(u8) -> bool) -> bool {
    block.iter().fold(0, |found, &byte| found | u8::from(is_special(byte))) != 0
}

#[inline(always)]
fn contains(text: &[u8], is_special: impl Fn(u8) -> bool) -> bool {
    let Some(last) = text.last_chunk() else {
        return text.iter().any(|&byte| is_special(byte));
    };
    let (blocks, _) = text.as_chunks();
    blocks.iter().any(|block| has_special(block, &is_special)) || has_special(last, &is_special)
}

/// Moves the ordinary start of `text` to `out`, then takes the special byte after it, if there is one.
#[inline(always)]
fn copy_until(text: &mut &[u8], is_special: impl Fn(u8) -> bool, out: &mut Vec<u8>) -> Option<u8> {
    while let Some((block, rest)) = text.split_first_chunk() {
        if has_special(block, &is_special) {
            let marks = u128::from_le_bytes(special_bytes(block, &is_special));
            let position = marks.trailing_zeros() as usize / 8;
            append_start(block, position, out);
            *text = &text[position + 1..];
            return Some(block[position]);
        }
        out.extend_from_slice(block);
        *text = rest;
    }
    let position = text.iter().position(|&byte| is_special(byte)).unwrap_or(text.len());
    out.extend_from_slice(&text[..position]);
    let (&special, rest) = text[position..].split_first()?;
    *text = rest;
    Some(special)
}
