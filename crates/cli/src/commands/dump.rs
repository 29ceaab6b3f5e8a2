use std::ops::Range;
use std::process::ExitCode;

use anyhow::{Result, bail};
use lamella_inspect::Inspector;
use lamella_inspect::model::{Anatomy, Entry, Part, Record};

use super::meta::tree;
use crate::input::Input;
use crate::inspection::{Report, cell, counted, crc, leaf, one_file, short, span};

/// The most bytes shown of one part or value.
const SHOWN: usize = 12;

/// Show a column's dictionary, levels, runs and values beside their bytes
#[derive(clap::Args)]
#[command(mut_arg("files", one_file))]
#[command(
    after_help = "Places in a page's body count from its start, once decompressed. 12.3 is bit 3 of byte 12.

Examples:
  lamella dump trips.parquet --column fare
  lamella dump trips.parquet --column fare --row-group 2 --page 1 --offset 500 --limit 100"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The leaf column, such as a or b.c
    #[arg(long, short, value_name = "NAME")]
    column: String,
    /// The row group, counted from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    row_group: usize,
    /// Show only this page, counted from 0 with the dictionary
    #[arg(long, value_name = "N")]
    page: Option<u64>,
    /// Skip this many entries of each page
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    /// Show this many entries of each page
    #[arg(long, short = 'n', value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Report as one JSON object for each page, a line each, with its body in hexadecimal
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let inspector = Inspector::new(args.input.open()?);
    let column = leaf(&inspector, &args.column)?;
    let mut out = Report::new();
    let chunk = inspector.pages(args.row_group, column, 0..0, false)?;
    let numbers = match args.page {
        Some(number) => number..number.saturating_add(1),
        None => 0..chunk.total,
    };
    let entries = args.offset..args.offset.saturating_add(args.limit);
    let mut is_whole = true;
    for number in numbers {
        let page = inspector.anatomy(args.row_group, column, number, entries.clone())?;
        is_whole &= page.problems.is_empty();
        if args.json {
            let mut report = serde_json::to_value(&page)?;
            report["body"] = hex::encode(&page.body).into();
            out.json(&report)?;
        } else {
            print(&page, &mut out)?;
        }
    }
    out.finish()?;
    if let (Some(problem), None) = (chunk.problems.first(), args.page) {
        bail!("{problem}");
    }
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(anatomy: &Anatomy, out: &mut Report) -> Result<()> {
    let Anatomy { page, body, entries, .. } = anatomy;
    let stored = counted(page.bytes.end - page.body, "byte");
    let decompressed = cell(anatomy.compressed.then(|| format!(", {} decompressed", body.len())));
    out.line(format_args!(
        "page {}: {stored} from byte {}{decompressed}; CRC: {}",
        page.number,
        page.body,
        crc(page.crc)
    ))?;
    out.line("")?;
    tree(&anatomy.header, 0, out)?;
    out.line("")?;

    let mut rows = Vec::new();
    add_parts(&anatomy.parts, 0, body, &mut rows);
    out.table([">at", ">length", "part", "states", ">entries", "bytes"], rows)?;
    out.line("")?;

    let titles = [">entry", ">rep", ">def", ">at", "stored as", ">index", "value", "record"];
    out.table(titles, entry_rows(anatomy))?;
    if entries.len() < page.entries {
        out.line(format_args!(
            "… {} of {} entries; use --offset and --limit for others",
            entries.len(),
            page.entries
        ))?;
    }
    for problem in &anatomy.problems {
        out.line(format_args!("problem: {problem}"))?;
    }
    Ok(out.line("")?)
}

fn add_parts(parts: &[Part], depth: usize, body: &[u8], rows: &mut Vec<[String; 6]>) {
    for part in parts {
        rows.push([
            place(part.bits.start),
            (part.bits.len() / 8).to_string(),
            format!("{}{}", "  ".repeat(depth), part.name),
            cell(part.value.as_ref()),
            span(&(part.entries.start as u64..part.entries.end as u64)),
            cell(part.parts.is_empty().then(|| stored_bits(body, &part.bits))),
        ]);
        add_parts(&part.parts, depth + 1, body, rows);
    }
}

fn entry_rows(anatomy: &Anatomy) -> impl Iterator<Item = [String; 8]> {
    let Anatomy { body, entries, records, .. } = anatomy;
    let has_repetition = entries.iter().any(|entry| !entry.repetition.bits.is_empty());
    let has_definition = entries.iter().any(|entry| !entry.definition.bits.is_empty());
    entries.iter().map(move |entry| {
        let value = entry.value.as_ref();
        let bits = value.map_or(&[][..], |value| &value.bits);
        let pieces: Vec<_> = bits.iter().map(|piece| stored_bits(body, piece)).collect();
        // The record of a column that is in no list or struct is just its value.
        let record = record_from(records, entry);
        let record = record.filter(|record| has_repetition || record.text.starts_with('{'));
        [
            entry.number.to_string(),
            cell(has_repetition.then_some(entry.repetition.level)),
            cell(has_definition.then_some(entry.definition.level)),
            cell(bits.first().map(|piece| place(piece.start))),
            short(&pieces.join(" "), 3 * SHOWN + 2),
            cell(value.and_then(|value| value.index)),
            match value {
                Some(value) => short(&value.text, 60),
                None => cell(entry.absence.as_ref().map(|absence| format!("({absence})"))),
            },
            cell(record.map(record_text)),
        ]
    })
}

/// The record that starts with `entry`.
fn record_from<'a>(records: &'a [Record], entry: &Entry) -> Option<&'a Record> {
    let position = records.binary_search_by_key(&entry.number, |record| record.entries.start);
    position.ok().map(|position| &records[position])
}

fn record_text(record: &Record) -> String {
    short(&record.text, 80) + if record.partial { " (in part)" } else { "" }
}

/// Such as `12` for a whole byte, or `12.3` for bit 3 of it.
fn place(bit: usize) -> String {
    if bit.is_multiple_of(8) { (bit / 8).to_string() } else { format!("{}.{}", bit / 8, bit % 8) }
}

/// Whole bytes in hexadecimal, in their order. Anything else as a binary number.
fn stored_bits(body: &[u8], bits: &Range<usize>) -> String {
    if !bits.start.is_multiple_of(8) || !bits.end.is_multiple_of(8) {
        let digit = |bit: usize| Some(char::from(b'0' + (body.get(bit / 8)? >> (bit % 8) & 1)));
        return format!("0b{}", String::from_iter(bits.clone().rev().filter_map(digit)));
    }
    let len = bits.len() / 8;
    let shown = body.iter().skip(bits.start / 8).take(len.min(SHOWN));
    let mut words: Vec<_> = shown.map(|byte| format!("{byte:02x}")).collect();
    if len > SHOWN {
        words.push("…".into());
    }
    words.join(" ")
}
