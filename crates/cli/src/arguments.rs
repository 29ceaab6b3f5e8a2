//! The kinds of value that options take.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use arrow_schema::TimeUnit;
use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Splits at commas outside double quotes, and drops the spaces that people type around them.
pub fn split_names(list: &str) -> Vec<&str> {
    let mut is_in_quotes = false;
    let parts = list.split(|character| {
        is_in_quotes ^= character == '"';
        character == ',' && !is_in_quotes
    });
    let names: Vec<_> = parts.map(str::trim).filter(|name| !name.is_empty()).collect();
    if names.is_empty() || !list.contains(',') { vec![list] } else { names }
}

pub fn size(text: &str) -> Result<usize> {
    let bytes = parse_size::parse_size(text).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.context("write a size such as 65536, 64KiB or 128MB")
}

pub fn row_range(text: &str) -> Result<Range<u64>> {
    let number = |text: &str| {
        text.trim().parse::<u64>().context("write a row as 7, and a range as 100..200")
    };
    let range = match text.split_once("..") {
        Some((start, "")) => number(start)?..u64::MAX,
        Some((start, end)) => number(start)?..number(end)?,
        None => number(text).map(|row| row..row.saturating_add(1))?,
    };
    ensure!(range.start <= range.end, "the range ends before it starts");
    Ok(range)
}

pub fn time_unit() -> impl TypedValueParser<Value = TimeUnit> {
    PossibleValuesParser::new(["s", "ms", "us", "ns"]).map(|name| match name.as_str() {
        "s" => TimeUnit::Second,
        "ms" => TimeUnit::Millisecond,
        "us" => TimeUnit::Microsecond,
        _ => TimeUnit::Nanosecond,
    })
}
