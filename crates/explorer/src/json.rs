//! JSON that JavaScript reads without rounding.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// The largest integer that a double tells from its neighbours.
const LARGEST_EXACT: u64 = (1 << 53) - 1;

/// Larger integers become strings.
pub(crate) fn to_vec(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut serializer = Serializer::with_formatter(Vec::new(), Exact);
    value.serialize(&mut serializer)?;
    Ok(serializer.into_inner())
}

struct Exact;

impl Formatter for Exact {
    fn write_i64<W: Write + ?Sized>(&mut self, out: &mut W, value: i64) -> io::Result<()> {
        integer(out, value.into())
    }

    fn write_u64<W: Write + ?Sized>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        integer(out, value.into())
    }
}

fn integer(out: &mut (impl Write + ?Sized), value: i128) -> io::Result<()> {
    let quote = if value.unsigned_abs() > LARGEST_EXACT.into() { "\"" } else { "" };
    write!(out, "{quote}{value}{quote}")
}

#[test]
fn integers_that_a_double_would_round_are_strings() {
    let json = to_vec(&(LARGEST_EXACT, LARGEST_EXACT + 1, -1_i64, i64::MIN)).unwrap();
    assert_eq!(json, br#"[9007199254740991,"9007199254740992",-1,"-9223372036854775808"]"#);
}
