//! Sending rows to their partitions, in bounded memory and with few files open.
//!
//! A partition that has a good share of the rows gets an open file, and its rows stream into that.
//! The rows of all other partitions wait in a sort by partition. At the end they come out of it one
//! partition after another, so each still gets whole row groups in one file.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::UInt32Type;
use arrow_array::{RecordBatch, UInt32Array};
use lamella_workers::thread_count;

use crate::error::Result;
use crate::partition_files::{FileFactory, PartitionFiles, WrittenFile};
use crate::row_buffer::{in_parallel, take_rows};
use crate::sort::{Sorter, order_by_group};

/// The most files that are open for streaming, however much memory there is.
const MOST_OPEN_FILES: usize = 64;
/// About what an open file needs for each of its columns, before it holds any encoded page.
const OPEN_COLUMN_BYTES: usize = 256 << 10;

pub(crate) struct Partitions {
    /// By their numbers.
    all: Vec<Partition>,
    /// The numbers of those that stream.
    streaming: Vec<usize>,
    most_streaming: usize,
    /// The rows of those that wait, each with its partition's number as a last column.
    waiting: Sorter,
    /// For the row groups of open files.
    held_bytes: usize,
    threads: usize,
}

struct Partition {
    files: PartitionFiles,
    route: Route,
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// It has had no rows yet.
    Undecided,
    Streams,
    /// It never streams after this, since its rows must keep their order.
    Waits,
}

impl Partitions {
    /// `waiting` sorts by the last column first. If it sorts by others too, nothing `may_stream`.
    pub fn new(waiting: Sorter, may_stream: bool, factory: &FileFactory) -> Self {
        let memory_bytes = factory.options.sorter.memory_bytes;
        let columns = factory.schema.flattened_fields().len().max(1);
        let room = (memory_bytes / (columns * OPEN_COLUMN_BYTES)).clamp(1, MOST_OPEN_FILES);
        Self {
            all: Vec::new(),
            streaming: Vec::new(),
            most_streaming: if may_stream { room } else { 0 },
            waiting,
            held_bytes: memory_bytes / 2,
            threads: thread_count(factory.options.sorter.threads),
        }
    }

    /// Adds the partition that gets the next number.
    pub fn add(&mut self, folders: String) {
        self.all.push(Partition { files: PartitionFiles::new(folders), route: Route::Undecided });
    }

    /// Routes `rows`, whose last column is their partitions' numbers.
    pub fn write(&mut self, rows: &RecordBatch, factory: &FileFactory) -> Result<()> {
        if self.most_streaming == 0 {
            return self.waiting.push(rows);
        }
        let (values, numbers) = split_off_numbers(rows)?;
        let (order, ends) = order_by_group(numbers);
        let range_of = |number: usize| match ends.get(number) {
            Some(&end) => number.checked_sub(1).map_or(0, |before| ends[before])..end,
            None => 0..0,
        };
        self.choose_routes(ends.len(), numbers.len(), &range_of, factory)?;

        let streams = |partition: &Partition| partition.route == Route::Streams;
        let mut jobs: Vec<_> = (self.all.iter_mut().enumerate())
            .filter(|(number, partition)| streams(partition) && !range_of(*number).is_empty())
            .map(|(number, partition)| (&mut partition.files, range_of(number)))
            .collect();
        jobs.sort_by_key(|(_, range)| std::cmp::Reverse(range.len()));
        let streamed: usize = jobs.iter().map(|(_, range)| range.len()).sum();
        let large = numbers.len() / self.threads;
        let write = |(files, range): (&mut PartitionFiles, Range<usize>)| {
            let piece = gather(&values, &order.slice(range.start, range.len()))?;
            files.write(&piece, factory, range.len() >= large)
        };
        in_parallel(jobs, self.threads, write).collect::<Result<()>>()?;
        self.free_memory(factory)?;

        if streamed == 0 {
            self.waiting.push(rows)?;
        } else if streamed < numbers.len() {
            let waits = |&row: &u32| !streams(&self.all[numbers[row as usize] as usize]);
            let rest: Vec<_> = order.values().iter().copied().filter(waits).collect();
            self.waiting.push(&take_rows(rows, &rest.into(), self.threads)?)?;
        }
        Ok(())
    }

    /// Decides on each of the first `count` partitions that has its first rows among these `rows`.
    fn choose_routes(
        &mut self,
        count: usize,
        rows: usize,
        range_of: &impl Fn(usize) -> Range<usize>,
        factory: &FileFactory,
    ) -> Result<()> {
        for number in 0..count {
            let own_rows = range_of(number).len();
            if self.all[number].route != Route::Undecided || own_rows == 0 {
                continue;
            }
            let has_good_share = own_rows * 4 * self.most_streaming >= rows;
            // In rows that come in the order of their partitions, an idle one is a finished one.
            if has_good_share
                && self.streaming.len() == self.most_streaming
                && let Some(idle) = self.streaming.iter().position(|&it| range_of(it).is_empty())
            {
                let partition = &mut self.all[self.streaming.remove(idle)];
                partition.route = Route::Waits;
                partition.files.close(factory)?;
            }
            if has_good_share && self.streaming.len() < self.most_streaming {
                self.streaming.push(number);
                self.all[number].route = Route::Streams;
            } else {
                self.all[number].route = Route::Waits;
            }
        }
        Ok(())
    }

    /// Ends the largest row groups until the rest fit their budget.
    fn free_memory(&mut self, factory: &FileFactory) -> Result<()> {
        let mut open: Vec<_> =
            self.streaming.iter().map(|&it| (self.all[it].files.bytes_held(), it)).collect();
        open.sort_unstable();
        let mut held: usize = open.iter().map(|(bytes, _)| bytes).sum();
        // The size of the row groups of a lone file is for the writer's own options to say.
        while held > self.held_bytes
            && open.len() > 1
            && let Some((bytes, number)) = open.pop()
        {
            self.all[number].files.end_row_group(factory)?;
            held -= bytes;
        }
        Ok(())
    }

    /// Writes the rows that have waited, closes all files, and lists them.
    pub fn finish(self, factory: &FileFactory) -> Result<Vec<WrittenFile>> {
        let Self { mut all, waiting, threads, .. } = self;
        let close_all = |all: &mut [Partition]| {
            in_parallel(all, threads, |partition| partition.files.close(factory))
                .collect::<Result<()>>()
        };
        close_all(&mut all)?;

        let mut first_unfinished = 0;
        waiting.finish(|rows| {
            let (values, numbers) = split_off_numbers(&rows)?;
            let last = numbers[numbers.len() - 1] as usize;
            let partitions = all[..=last].iter_mut().enumerate().skip(first_unfinished);
            let write = |(number, partition): (usize, &mut Partition)| {
                let start = numbers.partition_point(|&other| (other as usize) < number);
                let len = numbers[start..].partition_point(|&other| other as usize == number);
                if len > 0 {
                    // The last partition may be a large one that has only just begun.
                    let is_alone = number == last || len >= numbers.len() / threads;
                    partition.files.write(&values.slice(start, len), factory, is_alone)?;
                }
                if number < last { partition.files.close(factory) } else { Ok(()) }
            };
            in_parallel(partitions, threads, write).collect::<Result<()>>()?;
            first_unfinished = last;
            Ok(())
        })?;
        close_all(&mut all[first_unfinished..])?;
        Ok(all.into_iter().flat_map(|partition| partition.files.written).collect())
    }
}

/// The columns that files store, and the partition of each row.
fn split_off_numbers(rows: &RecordBatch) -> Result<(RecordBatch, &[u32])> {
    let last = rows.num_columns() - 1;
    let values = rows.project(&(0..last).collect::<Vec<_>>())?;
    Ok((values, rows.column(last).as_primitive::<UInt32Type>().values()))
}

/// The rows of `values` with these rising `numbers`, of which there is at least one.
fn gather(values: &RecordBatch, numbers: &UInt32Array) -> Result<RecordBatch> {
    let first = numbers.value(0) as usize;
    let are_adjacent = numbers.value(numbers.len() - 1) as usize == first + numbers.len() - 1;
    Ok(if are_adjacent {
        values.slice(first, numbers.len())
    } else {
        take_rows(values, numbers, 1)?
    })
}
