//! `LIKE` patterns.

use memchr::memmem::Finder;

use crate::key::Key;
use crate::set::Set;
use crate::{Error, Literal};

/// A pattern, cut at each `%`.
#[derive(Debug)]
pub(crate) struct Pattern {
    first: Segment,
    /// The segment after each `%`.
    rest: Vec<Segment>,
    ignore_case: bool,
    /// Holds every match.
    pub hull: Set,
}

/// Pieces of text, with one `_` between each and the next. There is at least one.
#[derive(Debug)]
struct Segment(Vec<Finder<'static>>);

impl Pattern {
    pub fn new(pattern: &str, escape: Option<char>, ignore_case: bool) -> Result<Self, Error> {
        let mut segments = Vec::new();
        let mut pieces = Vec::new();
        let mut piece = String::new();
        let mut characters = pattern.chars();
        loop {
            match characters.next() {
                Some(c) if Some(c) == escape => piece.push(characters.next().ok_or_else(|| {
                    let reason = "a LIKE pattern cannot end with its escape character";
                    Error::Unsupported { text: Literal::from(pattern).to_string(), reason }
                })?),
                end @ (None | Some('%' | '_')) => {
                    let text = std::mem::take(&mut piece);
                    pieces.push(
                        Finder::new(&if ignore_case { lower(&text) } else { text }).into_owned(),
                    );
                    if end != Some('_') {
                        segments.push(Segment(std::mem::take(&mut pieces)));
                    }
                    if end.is_none() {
                        break;
                    }
                }
                Some(c) => piece.push(c),
            }
        }
        let first = segments.remove(0);
        let hull = Set::starting_with(if ignore_case { &[] } else { first.0[0].needle() });
        Ok(Self { first, rest: segments, ignore_case, hull })
    }

    /// The matches as a range, which `abc` and `abc%` are.
    pub fn as_set(&self) -> Option<Set> {
        let text = self.first.text().filter(|_| !self.ignore_case)?;
        if self.rest.is_empty() {
            let key = Key::Bytes(text.into());
            return Some(Set::range(key.clone(), key.next()));
        }
        self.rest.iter().all(|segment| segment.text() == Some(&[])).then(|| self.hull.clone())
    }

    /// The longest text that every match contains, if it is worth searching whole buffers for.
    pub fn needle(&self) -> Option<&Finder<'static>> {
        let pieces = self.rest.iter().chain([&self.first]).flat_map(|segment| &segment.0);
        let longest = pieces.max_by_key(|piece| piece.needle().len());
        longest.filter(|piece| !self.ignore_case && !piece.needle().is_empty())
    }

    /// Whether the pattern is `%needle%`.
    pub fn is_substring(&self) -> bool {
        let empty = |segment: &Segment| segment.text() == Some(&[]);
        matches!(&self.rest[..], [middle, last] if middle.text().is_some() && empty(last) && empty(&self.first))
    }

    pub fn matches(&self, value: &[u8]) -> bool {
        if self.ignore_case {
            return self.consume(lower(&String::from_utf8_lossy(value)).as_bytes()).is_some();
        }
        self.consume(value).is_some()
    }

    /// Both ends are anchored. Between them the earliest match of a segment is as good as any.
    fn consume(&self, value: &[u8]) -> Option<()> {
        let value = self.first.strip_prefix(value)?;
        let Some((last, middle)) = self.rest.split_last() else {
            return value.is_empty().then_some(());
        };
        middle
            .iter()
            .try_fold(last.strip_suffix(value)?, |value, segment| segment.skip_past(value))
            .map(drop)
    }
}

impl Segment {
    fn text(&self) -> Option<&[u8]> {
        if let [only] = &self.0[..] { Some(only.needle()) } else { None }
    }

    fn strip_prefix<'a>(&self, value: &'a [u8]) -> Option<&'a [u8]> {
        let value = after(value, &self.0[0])?;
        self.0[1..].iter().try_fold(value, |value, piece| after(skip_character(value)?, piece))
    }

    fn strip_suffix<'a>(&self, value: &'a [u8]) -> Option<&'a [u8]> {
        let value = self.0[1..].iter().try_rfold(value, |value, piece| {
            let value = before(value, piece)?;
            Some(&value[..value.iter().rposition(starts_character)?])
        })?;
        before(value, &self.0[0])
    }

    fn skip_past<'a>(&self, mut value: &'a [u8]) -> Option<&'a [u8]> {
        loop {
            value = &value[self.0[0].find(value)?..];
            match self.strip_prefix(value) {
                Some(rest) => return Some(rest),
                None => value = skip_character(value)?,
            }
        }
    }
}

// Empty pieces are common, and `memcmp` is very slow on their dangling pointers on some CPUs.
fn after<'a>(value: &'a [u8], piece: &Finder) -> Option<&'a [u8]> {
    if piece.needle().is_empty() { Some(value) } else { value.strip_prefix(piece.needle()) }
}

fn before<'a>(value: &'a [u8], piece: &Finder) -> Option<&'a [u8]> {
    if piece.needle().is_empty() { Some(value) } else { value.strip_suffix(piece.needle()) }
}

fn starts_character(byte: &u8) -> bool {
    byte & 0xc0 != 0x80
}

fn skip_character(value: &[u8]) -> Option<&[u8]> {
    let rest = value.get(1..)?;
    Some(&rest[rest.iter().position(starts_character).unwrap_or(rest.len())..])
}

/// One character for each, so that `_` counts the same before and after.
fn lower(text: &str) -> String {
    text.chars().filter_map(|c| c.to_lowercase().next()).collect()
}
