//! The delta encodings in a format that is not Parquet: the index of a search engine.
//!
//! ```text
//! index   the words, then for each word the lines on which it occurs
//! ```
//!
//! Each part has its length in four bytes before it. Sorted words share their starts, so they are
//! front coded. Line numbers rise, so their differences are small.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use lamella_delta_encodings::{binary_packed, byte_array};

const TEXT: &str = include_str!("../README.md");

fn main() -> Result<(), Box<dyn Error>> {
    let index = build_index(TEXT);
    println!("the index takes {} bytes", index.len());

    let word = std::env::args().nth(1).unwrap_or("delta".into());
    for number in look_up(&index, &word.to_lowercase())? {
        let line = TEXT.lines().nth(number as usize).ok_or("the index is of another text")?;
        println!("{:3}: {line}", number + 1);
    }
    Ok(())
}

fn build_index(text: &str) -> Vec<u8> {
    let mut lines_by_word = BTreeMap::<String, BTreeSet<u32>>::new();
    for (number, line) in (0..).zip(text.lines()) {
        for word in line.split(|character: char| !character.is_alphanumeric()) {
            lines_by_word.entry(word.to_lowercase()).or_default().insert(number);
        }
    }

    let mut index = Vec::new();
    append_part(&mut index, |out| {
        byte_array::encode(lines_by_word.keys().map(String::as_bytes), out)
    });
    for lines in lines_by_word.values() {
        let lines: Vec<u32> = lines.iter().copied().collect();
        append_part(&mut index, |out| binary_packed::encode(&lines, out));
    }
    index
}

/// The numbers of the lines that have `word`.
fn look_up(mut index: &[u8], word: &str) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut words = byte_array::Decoder::new(take_part(&mut index)?)?;
    while words.remaining() > 0 {
        words.skip(1)?;
        let encoded_lines = take_part(&mut index)?;
        if words.previous() == word.as_bytes() {
            let mut decoder = binary_packed::Decoder::new(encoded_lines)?;
            let mut lines = vec![0; decoder.remaining()];
            decoder.read(&mut lines)?;
            return Ok(lines);
        }
    }
    Ok(Vec::new())
}

/// Appends what `encode` writes, with its length before it. Framing is up to each format.
fn append_part(index: &mut Vec<u8>, encode: impl FnOnce(&mut Vec<u8>)) {
    let mut part = Vec::new();
    encode(&mut part);
    index.extend((part.len() as u32).to_le_bytes());
    index.extend(part);
}

fn take_part<'a>(index: &mut &'a [u8]) -> Result<&'a [u8], Box<dyn Error>> {
    const CUT_OFF: &str = "the index is cut off";
    let len = u32::from_le_bytes(index.split_off(..4).ok_or(CUT_OFF)?.try_into()?);
    Ok(index.split_off(..len as usize).ok_or(CUT_OFF)?)
}
