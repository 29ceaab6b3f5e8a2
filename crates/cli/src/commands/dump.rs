use std::ops::Range;
use std::process::ExitCode;

use anyhow::Result;
use lamella_inspect::Inspector;
use lamella_inspect::model::{Anatomy, Entry, Part};

use super::meta::tree;
use super::pages::crc;
use crate::input::Input;
use crate::inspection::{Report, cell, counted, leaf, one_file, short, span};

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
    let mut is_whole = args.page.is_some() || chunk.problems.is_empty();
    for number in args.page.map_or(0..chunk.total, |page| page..page.saturating_add(1)) {
        let page = inspector.anatomy(
            args.row_group,
            column,
            number,
            args.offset..args.offset.saturating_add(args.limit),
        )?;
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
    match chunk.problems.first().filter(|_| args.page.is_none()) {
        Some(problem) => anyhow::bail!("{problem}"),
        None => Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

fn print(anatomy: &Anatomy, out: &mut Report) -> Result<()> {
    let Anatomy { page, body, entries, records, .. } = anatomy;
    let stored = counted(page.bytes.end - page.body, "byte");
    let size = body.len();
    let decompressed = cell(anatomy.compressed.then(|| format!(", {size} decompressed")));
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
    parts(&anatomy.parts, 0, body, &mut rows);
    out.table([">at", ">length", "part", "states", ">holds", "bytes"], rows)?;
    out.line("")?;

    let has_levels = |of: fn(&Entry) -> bool| entries.iter().any(of);
    let repeats = has_levels(|it| !it.repetition.bits.is_empty());
    let nests = has_levels(|it| !it.definition.bits.is_empty());
    let rows = entries.iter().map(|entry| {
        let value = entry.value.as_ref();
        let bits = entry.value.as_ref().map_or(&[][..], |it| &it.bits);
        let record = records
            .binary_search_by_key(&entry.number, |it| it.entries.start)
            .ok()
            .map(|at| &records[at]);
        let record = record.filter(|it| repeats || it.text.starts_with('{'));
        [
            entry.number.to_string(),
            cell(repeats.then_some(entry.repetition.level)),
            cell(nests.then_some(entry.definition.level)),
            cell(bits.first().map(|bits| place(bits.start))),
            short(
                &Vec::from_iter(bits.iter().map(|bits| stored_bits(body, bits))).join(" "),
                3 * SHOWN + 2,
            ),
            cell(value.and_then(|it| it.index)),
            value.map_or_else(
                || cell(entry.absence.as_ref().map(|it| format!("({it})"))),
                |it| short(&it.text, 60),
            ),
            cell(record.map(|it| short(&it.text, 80) + if it.partial { " (in part)" } else { "" })),
        ]
    });
    out.table([">entry", ">rep", ">def", ">at", "stored as", ">index", "value", "record"], rows)?;
    if entries.len() < page.entries {
        out.line(format_args!(
            "… {} of {} entries; use --offset and --limit for others",
            entries.len(),
            page.entries
        ))?;
    }
    anatomy.problems.iter().try_for_each(|problem| out.line(format_args!("problem: {problem}")))?;
    Ok(out.line("")?)
}

fn parts(all: &[Part], depth: usize, body: &[u8], rows: &mut Vec<[String; 6]>) {
    for part in all {
        rows.push([
            place(part.bits.start),
            (part.bits.len() / 8).to_string(),
            format!("{}{}", "  ".repeat(depth), part.name),
            cell(part.value.as_ref()),
            span(&(part.values.start as u64..part.values.end as u64)),
            cell(part.parts.is_empty().then(|| stored_bits(body, &part.bits))),
        ]);
        parts(&part.parts, depth + 1, body, rows);
    }
}

fn place(bit: usize) -> String {
    if bit.is_multiple_of(8) { (bit / 8).to_string() } else { format!("{}.{}", bit / 8, bit % 8) }
}

/// Whole bytes in hexadecimal, in their order. Anything else as a binary number.
fn stored_bits(body: &[u8], bits: &Range<usize>) -> String {
    if !bits.start.is_multiple_of(8) || !bits.end.is_multiple_of(8) {
        let digits = bits
            .clone()
            .rev()
            .filter_map(|bit| Some(char::from(b'0' + (body.get(bit / 8)? >> (bit % 8) & 1))));
        return format!("0b{}", String::from_iter(digits));
    }
    let bytes = body.iter().skip(bits.start / 8).take(SHOWN.min(bits.len() / 8));
    let more = (bits.len() / 8 > SHOWN).then(|| "…".into());
    Vec::from_iter(bytes.map(|byte| format!("{byte:02x}")).chain(more)).join(" ")
}
