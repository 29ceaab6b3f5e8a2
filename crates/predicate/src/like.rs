//! `LIKE` patterns.

use std::mem::take;

use memchr::memmem::Finder;

use crate::error::Error;
use crate::key::Key;
use crate::literal::Literal;
use crate::set::KeySet;

/// A pattern, cut at each `%`.
#[derive(Debug)]
pub(crate) struct Pattern {
    /// What comes before the first `%`.
    first: Segment,
    /// What comes after each `%`.
    rest: Vec<Segment>,
    /// If so, the pattern is in lower case, and values must be put in lower case too.
    pub ignores_case: bool,
    /// A range that holds every match, which is all that bounds can be compared with.
    pub possible_matches: KeySet,
}

/// Pieces of text, with one `_` between each and the next. There is at least one piece.
#[derive(Debug)]
struct Segment(Vec<Finder<'static>>);

impl Pattern {
    pub fn new(pattern: &str, escape: Option<char>, ignores_case: bool) -> Result<Self, Error> {
        let finder = |piece: String| {
            if !ignores_case {
                return Finder::new(&piece).into_owned();
            }
            let mut lowered = Vec::new();
            append_lower_case(piece.as_bytes(), &mut lowered);
            Finder::new(&lowered).into_owned()
        };
        let mut segments = Vec::new();
        let mut pieces = Vec::new();
        let mut piece = String::new();
        let mut characters = pattern.chars();
        while let Some(character) = characters.next() {
            if Some(character) == escape {
                piece.push(characters.next().ok_or_else(|| Error::Unsupported {
                    text: Literal::from(pattern).to_string(),
                    reason: "a LIKE pattern cannot end with its escape character".into(),
                })?);
            } else if character == '_' {
                pieces.push(finder(take(&mut piece)));
            } else if character == '%' {
                pieces.push(finder(take(&mut piece)));
                segments.push(Segment(take(&mut pieces)));
            } else {
                piece.push(character);
            }
        }
        pieces.push(finder(piece));
        segments.push(Segment(pieces));

        let first = segments.remove(0);
        let prefix = if ignores_case { &[] } else { first.0[0].needle() };
        let possible_matches = KeySet::starting_with(prefix);
        Ok(Self { first, rest: segments, ignores_case, possible_matches })
    }

    /// The matches as a range, which those of `abc` and of `abc%` are.
    pub fn as_set(&self) -> Option<KeySet> {
        let text = self.first.text().filter(|_| !self.ignores_case)?;
        if self.rest.is_empty() {
            return Some(KeySet::of_keys(vec![Key::Bytes(text.into())]));
        }
        self.rest.iter().all(Segment::is_empty).then(|| self.possible_matches.clone())
    }

    /// The longest text that every match contains, unless that is empty.
    pub fn needle(&self) -> Option<&Finder<'static>> {
        let pieces = self.rest.iter().chain([&self.first]).flat_map(|segment| &segment.0);
        let longest = pieces.max_by_key(|piece| piece.needle().len());
        longest.filter(|piece| !piece.needle().is_empty())
    }

    /// Whether the pattern is `%needle%`.
    pub fn is_substring(&self) -> bool {
        let [middle, last] = &self.rest[..] else { return false };
        self.first.is_empty() && middle.text().is_some() && last.is_empty()
    }

    /// Whether the pattern is `%suffix`, or has no `%`: a few bytes of a value then settle it.
    pub fn is_anchored(&self) -> bool {
        self.rest.len() <= 1
    }

    /// Whether `value` matches. If the pattern ignores case, `value` must be in lower case.
    #[inline]
    pub fn matches(&self, value: &[u8]) -> bool {
        self.try_match(value).is_some()
    }

    /// Both ends are anchored. Between them, the earliest match of a segment is as good as any.
    #[inline]
    fn try_match(&self, value: &[u8]) -> Option<()> {
        let value = self.first.strip_prefix(value)?;
        let Some((last, middle)) = self.rest.split_last() else {
            return value.is_empty().then_some(());
        };
        let mut value = last.strip_suffix(value)?;
        for segment in middle {
            value = segment.skip_past(value)?;
        }
        Some(())
    }
}

impl Segment {
    /// Its text, if it has no `_`.
    fn text(&self) -> Option<&[u8]> {
        if let [only] = &self.0[..] { Some(only.needle()) } else { None }
    }

    fn is_empty(&self) -> bool {
        self.text().is_some_and(<[u8]>::is_empty)
    }

    #[inline]
    fn strip_prefix<'a>(&self, value: &'a [u8]) -> Option<&'a [u8]> {
        let mut value = after(value, &self.0[0])?;
        for piece in &self.0[1..] {
            value = after(without_first_character(value)?, piece)?;
        }
        Some(value)
    }

    #[inline]
    fn strip_suffix<'a>(&self, mut value: &'a [u8]) -> Option<&'a [u8]> {
        for piece in self.0[1..].iter().rev() {
            value = without_last_character(before(value, piece)?)?;
        }
        before(value, &self.0[0])
    }

    /// What follows the first match of this segment in `value`.
    fn skip_past<'a>(&self, mut value: &'a [u8]) -> Option<&'a [u8]> {
        loop {
            value = &value[self.0[0].find(value)?..];
            match self.strip_prefix(value) {
                Some(rest) => return Some(rest),
                None => value = without_first_character(value)?,
            }
        }
    }
}

/// What follows `piece` at the start of `value`.
///
/// Looking at one byte first turns most values away without a call. It also keeps empty pieces from
/// `memcmp`, which is very slow on their dangling pointers on some processors.
#[inline]
fn after<'a>(value: &'a [u8], piece: &Finder) -> Option<&'a [u8]> {
    match piece.needle().first() {
        None => Some(value),
        first if first == value.first() => value.strip_prefix(piece.needle()),
        _ => None,
    }
}

/// What precedes `piece` at the end of `value`. It looks at one byte first, as [`after`] does.
#[inline]
fn before<'a>(value: &'a [u8], piece: &Finder) -> Option<&'a [u8]> {
    match piece.needle().last() {
        None => Some(value),
        last if last == value.last() => value.strip_suffix(piece.needle()),
        _ => None,
    }
}

fn starts_character(byte: &u8) -> bool {
    byte & 0xc0 != 0x80
}

fn without_first_character(value: &[u8]) -> Option<&[u8]> {
    let rest = value.get(1..)?;
    Some(&rest[rest.iter().position(starts_character).unwrap_or(rest.len())..])
}

fn without_last_character(value: &[u8]) -> Option<&[u8]> {
    Some(&value[..value.iter().rposition(starts_character)?])
}

/// Appends `text` in lower case. Each character becomes one, so that `_` counts the same in both.
#[inline]
pub(crate) fn append_lower_case(text: &[u8], out: &mut Vec<u8>) {
    if text.is_ascii() {
        out.extend(text.iter().map(u8::to_ascii_lowercase));
        return;
    }
    for character in String::from_utf8_lossy(text).chars() {
        if character.is_ascii() {
            out.push(character.to_ascii_lowercase() as u8);
        } else {
            let lower = character.to_lowercase().next().unwrap_or(character);
            out.extend_from_slice(lower.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}
