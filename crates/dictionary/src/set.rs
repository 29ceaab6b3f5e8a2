//! Some of a dictionary's entries, in the form in which indexes are quickest to test.

use lamella_kernels::{Bitmap, Bits, bits_to_bytes, test_each};

/// A set of indexes into one dictionary.
#[derive(Clone, Debug)]
pub struct IndexSet {
    entries: usize,
    form: Form,
}

/// The ways to test an index, from the quickest to the slowest.
#[derive(Clone, Debug)]
enum Form {
    /// All the entries, or none.
    Constant(bool),
    /// The indexes from `start` to `start + span`, which may wrap around past the largest integer.
    Range { start: u32, span: u32 },
    /// A bit for each of at most 32 entries.
    Word(u32),
    /// A byte for each entry. The length is a power of two, so that a mask stands in for the bounds check.
    Table(Vec<u8>),
}

impl IndexSet {
    /// The set that has a bit in `members` for each entry of the dictionary.
    pub fn new(members: Bits<'_>) -> Self {
        let entries = members.len();
        let count = members.count_ones();
        let range = |start: usize, len: usize| Form::Range {
            start: start as u32,
            span: (len as u32).wrapping_sub(1),
        };
        let before_gap = members.leading_ones();
        let gap = entries - count;
        let form = match members.first_one() {
            None => Form::Constant(false),
            Some(_) if gap == 0 => Form::Constant(true),
            Some(first) if members.last_one() == Some(first + count - 1) => range(first, count),
            // All but one range is a range that starts after the gap and wraps around.
            _ if members.slice(before_gap..before_gap + gap).count_ones() == 0 => {
                range(before_gap + gap, gap.wrapping_neg())
            }
            _ if entries <= 32 => Form::Word(members.words().next().unwrap_or(0) as u32),
            _ => {
                let mut table = vec![0; entries.next_power_of_two()];
                bits_to_bytes(members, &mut table[..entries]);
                Form::Table(table)
            }
        };
        Self { entries, form }
    }

    /// The length of the dictionary.
    pub fn entries(&self) -> usize {
        self.entries
    }

    /// Whether it has all entries, or none; `None` if it has some.
    pub fn as_constant(&self) -> Option<bool> {
        if let Form::Constant(all) = self.form { Some(all) } else { None }
    }

    /// Whether each index takes a look-up in a table, not a vector compare.
    pub fn is_scattered(&self) -> bool {
        matches!(self.form, Form::Table(_))
    }

    /// Whether it has `index`. Past the dictionary's end the answer means nothing.
    pub fn contains(&self, index: u32) -> bool {
        match self.form {
            Form::Constant(all) => all,
            Form::Range { start, span } => in_range(start, span, index),
            Form::Word(word) => in_word(word, index),
            Form::Table(ref table) => table[index as usize & (table.len() - 1)] != 0,
        }
    }

    /// Appends what [`contains`](Self::contains) says of each of `indexes`.
    pub fn mark(&self, indexes: &[u32], out: &mut Bitmap) {
        self.mark_any(indexes, out);
    }

    /// [`mark`](Self::mark) for a dictionary of at most 256 entries, whose indexes fit a byte.
    pub(crate) fn mark_bytes(&self, indexes: &[u8], out: &mut Bitmap) {
        match self.form {
            Form::Range { start, span } => {
                test_each(indexes, |index| index.wrapping_sub(start as u8) <= span as u8, out);
            }
            _ => self.mark_any(indexes, out),
        }
    }

    #[inline(always)]
    fn mark_any<T: Copy + Into<u32>>(&self, indexes: &[T], out: &mut Bitmap) {
        match self.form {
            Form::Constant(all) => out.push_repeated(all, indexes.len()),
            Form::Range { start, span } => {
                test_each(indexes, |index| in_range(start, span, index.into()), out);
            }
            Form::Word(word) => test_each(indexes, |index| in_word(word, index.into()), out),
            Form::Table(ref table) => {
                let last = table.len() - 1;
                let table = &table[..=last];
                test_each(indexes, move |index| table[index.into() as usize & last] != 0, out);
            }
        }
    }
}

#[inline(always)]
fn in_range(start: u32, span: u32, index: u32) -> bool {
    index.wrapping_sub(start) <= span
}

#[inline(always)]
fn in_word(word: u32, index: u32) -> bool {
    word.wrapping_shr(index) & 1 == 1
}
