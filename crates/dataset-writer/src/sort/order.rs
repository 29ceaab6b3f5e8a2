//! The order of rows that are in memory.
//!
//! Each row's keys become one string of bytes that compares as they do. Twelve of those bytes and
//! the row's number make one integer, and sorting integers is quick. Only rows that tie on those
//! twelve are looked at again.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, RecordBatch, UInt32Array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_row::{RowConverter, Rows, SortField};
use arrow_schema::{ArrowError, DataType, SortOptions};
use lamella_workers::thread_count;

use super::keys::SortKeys;
use crate::row_buffer::in_parallel;

/// Some bytes of a row's key, above the row's number in the low 32 bits.
type Entry = u128;
const BYTES_IN_ENTRY: usize = 12;
/// How far ahead bytes in which rows differ are looked for.
const WINDOW_BYTES: usize = 32;
/// Fewer rows than this are quicker to sort by comparing their whole keys.
const FEW_ROWS: usize = 16;
/// Fewer rows than this are not worth another thread.
const ROWS_FOR_THREAD: usize = 1 << 14;

/// The numbers of the rows of `batch`, in the order of `keys`.
pub(super) fn order(
    batch: &RecordBatch,
    keys: &SortKeys,
    threads: usize,
) -> Result<UInt32Array, ArrowError> {
    let values = keys.values(batch)?;
    if let ([only], [column]) = (&values[..], &keys.0[..])
        && let Some(ranks) = dense_ranks(only, column.options)
    {
        return Ok(order_by_group(&ranks).0);
    }
    let fields = keys.0.iter().zip(&values).map(|(column, values)| {
        SortField::new_with_options(values.data_type().clone(), column.options)
    });
    let rows = RowConverter::new(fields.collect())?.convert_columns(&values)?;
    drop(values);

    let mut entries: Vec<Entry> = (0..rows.num_rows() as Entry).collect();
    let threads = thread_count(threads).min(entries.len().div_ceil(ROWS_FOR_THREAD)).max(1);
    let compared = load_next_bytes(&mut entries, &rows, 0, threads);
    in_parallel(split_by_value(&mut entries, threads), threads, <[Entry]>::sort_unstable);
    if let Some(compared) = compared {
        let pieces = split_between_ties(&mut entries, 4 * threads);
        in_parallel(pieces, threads, |piece| break_ties(piece, &rows, compared));
    }
    Ok(entries.iter().map(|&entry| entry as u32).collect::<Vec<_>>().into())
}

/// A small number for each of `values` that sorts as it does, if they are integers, dates or times
/// in a range that is not much wider than their count. Such rows are sorted by counting.
fn dense_ranks(values: &dyn Array, options: SortOptions) -> Option<Vec<u32>> {
    let data_type = values.data_type();
    let is_moment = matches!(data_type, DataType::Date32 | DataType::Timestamp(..));
    if !is_moment && !data_type.is_integer() {
        return None;
    }
    let strict = CastOptions { safe: false, ..CastOptions::default() };
    let numbers = cast_with_options(values, &DataType::Int64, &strict).ok()?;
    let numbers = numbers.as_primitive::<Int64Type>();
    let bounds =
        |(least, greatest): (i64, i64), number: i64| (least.min(number), greatest.max(number));
    let (least, greatest) = numbers.iter().flatten().fold((i64::MAX, i64::MIN), bounds);
    let span = greatest.abs_diff(least);
    if span > (numbers.len() as u64).min(i32::MAX as u64) {
        return None;
    }
    let first = if options.descending { greatest } else { least };
    let null_rank = if options.nulls_first { 0 } else { span as u32 + 2 };
    let rank = |number: Option<i64>| number.map_or(null_rank, |it| it.abs_diff(first) as u32 + 1);
    Some(numbers.iter().map(rank).collect())
}

/// The numbers of the rows by their `groups`, and where each group ends among them.
pub(crate) fn order_by_group(groups: &[u32]) -> (UInt32Array, Vec<usize>) {
    let count = groups.iter().max().map_or(0, |&last| last as usize + 1);
    let mut next_place = vec![0; count];
    for &group in groups {
        next_place[group as usize] += 1;
    }
    let mut start = 0;
    for place in &mut next_place {
        start += std::mem::replace(place, start);
    }
    let mut order = vec![0; groups.len()];
    for (row, &group) in groups.iter().enumerate() {
        order[next_place[group as usize]] = row as u32;
        next_place[group as usize] += 1;
    }
    (order.into(), next_place)
}

/// The key of an entry's row, from the byte `start` on.
fn key_from(rows: &Rows, entry: Entry, start: usize) -> &[u8] {
    rows.row(entry as u32 as usize).data().get(start..).unwrap_or_default()
}

/// The start of `key`. No key is the start of another, so padding cannot make two of them tie.
fn window(key: &[u8]) -> [u8; WINDOW_BYTES] {
    if let Some(whole) = key.first_chunk() {
        return *whole;
    }
    let mut padded = [0; WINDOW_BYTES];
    padded[..key.len()].copy_from_slice(key);
    padded
}

/// Puts into `entries` the first bytes from `start` on in which their keys differ. It returns how
/// many bytes of the keys that covers, unless that is all of them.
fn load_next_bytes(
    entries: &mut [Entry],
    rows: &Rows,
    start: usize,
    threads: usize,
) -> Option<usize> {
    let first = window(key_from(rows, *entries.first()?, start));
    let piece_len = entries.len().div_ceil(threads);
    let survey = |piece: &[Entry]| {
        let mut differences = [0; WINDOW_BYTES];
        let mut longest = 0;
        for &entry in piece {
            let key = key_from(rows, entry, start);
            longest = longest.max(key.len());
            for ((difference, byte), first) in differences.iter_mut().zip(window(key)).zip(first) {
                *difference |= byte ^ first;
            }
        }
        (differences, longest)
    };
    let surveys: Vec<_> = in_parallel(entries.chunks(piece_len), threads, survey).collect();
    let longest = surveys.iter().map(|&(_, longest)| longest).max()?;
    let varies =
        |&position: &usize| surveys.iter().any(|(differences, _)| differences[position] != 0);
    let mut positions: Vec<_> = (0..WINDOW_BYTES).filter(varies).collect();
    let covered = positions.get(BYTES_IN_ENTRY).copied().unwrap_or(WINDOW_BYTES);
    positions.truncate(BYTES_IN_ENTRY);

    in_parallel(entries.chunks_mut(piece_len), threads, |piece| {
        for entry in piece {
            let key = key_from(rows, *entry, start);
            let byte = |&position: &usize| Entry::from(key.get(position).copied().unwrap_or(0));
            let prefix = positions.iter().map(byte).fold(0, |prefix, byte| prefix << 8 | byte);
            *entry = prefix << 32 | Entry::from(*entry as u32);
        }
    });
    (covered < longest).then_some(start + covered)
}

fn is_tie(one: &Entry, other: &Entry) -> bool {
    one >> 32 == other >> 32
}

/// Sorts the runs of sorted `entries` whose keys agree in their first `compared` bytes.
fn break_ties(entries: &mut [Entry], rows: &Rows, compared: usize) {
    // Long keys would make recursion deep.
    let mut unsettled = vec![(entries, compared)];
    while let Some((entries, compared)) = unsettled.pop() {
        for tied in entries.chunk_by_mut(is_tie).filter(|tied| tied.len() > 1) {
            if tied.len() < FEW_ROWS {
                tied.sort_by_key(|&entry| key_from(rows, entry, compared));
                continue;
            }
            let compared = load_next_bytes(tied, rows, compared, 1);
            tied.sort_unstable();
            unsettled.extend(compared.map(|compared| (tied, compared)));
        }
    }
}

/// Moves `entries` into so many `pieces`, each with smaller values than the next.
fn split_by_value(entries: &mut [Entry], pieces: usize) -> Vec<&mut [Entry]> {
    if pieces <= 1 || entries.is_sorted() {
        return vec![entries];
    }
    let lower_pieces = pieces / 2;
    let middle = entries.len() / pieces * lower_pieces;
    entries.select_nth_unstable(middle);
    let (lower, upper) = entries.split_at_mut(middle);
    let mut all = split_by_value(lower, lower_pieces);
    all.extend(split_by_value(upper, pieces - lower_pieces));
    all
}

/// Cuts sorted `entries` into about so many `pieces`, never between two that tie.
fn split_between_ties(mut entries: &mut [Entry], pieces: usize) -> Vec<&mut [Entry]> {
    let least_len = entries.len().div_ceil(pieces);
    let mut all = Vec::new();
    while !entries.is_empty() {
        let last = entries[least_len.min(entries.len()) - 1];
        let end = entries.partition_point(|entry| *entry < last || is_tie(entry, &last));
        let (piece, rest) = entries.split_at_mut(end);
        all.push(piece);
        entries = rest;
    }
    all
}
