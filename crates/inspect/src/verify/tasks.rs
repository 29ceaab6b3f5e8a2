//! Sharing a file's chunks out among threads.

use std::ops::Range;

use lamella_workers::{map_all, thread_count};

use super::checked::CheckedChunk;
use super::chunk::{Scratch, check_chunk};
use crate::Inspector;

/// Neighbouring chunks are one task up to this size, so that small ones are read together.
const TASK_BYTES: u64 = 256 << 10;
/// Below this mean size, finding each chunk's own size would take a good part of the time.
const TINY_CHUNK: u64 = 4 << 10;

impl Inspector {
    /// Checks every chunk, and has `keep` add it to the outcome of its task. The outcomes, and the
    /// chunks in each, are in the order of the footer.
    pub(crate) fn check_chunks<T: Default + Send>(
        &self,
        threads: usize,
        keep: impl Fn(&mut T, CheckedChunk) + Sync,
    ) -> Vec<T> {
        let tasks = self.tasks();
        let threads = if tasks.len() > 1 { thread_count(threads).min(tasks.len()) } else { 1 };
        let mut scratch: Vec<_> = (0..threads).map(|_| Scratch::default()).collect();
        map_all(tasks, &mut scratch, |task, scratch| self.run_task(task, scratch, &keep))
    }

    fn run_task<T: Default>(
        &self,
        task: Range<usize>,
        scratch: &mut Scratch,
        keep: impl Fn(&mut T, CheckedChunk),
    ) -> T {
        let file = self.file();
        let places = task.map(|number| self.place_of_chunk(number));
        let chunks: Vec<_> =
            places.clone().map(|(row_group, column)| file.chunk_of(row_group, column)).collect();

        let mut input = file.chunk_input();
        let mut ranges = Vec::new();
        for chunk in chunks.iter().flatten().filter(|chunk| chunk.rows > 0) {
            input.expect(chunk);
            ranges.push(chunk.range.clone());
        }
        file.source().prefetch(&ranges);

        let mut outcome = T::default();
        for ((row_group, column), chunk) in places.zip(chunks) {
            keep(&mut outcome, check_chunk(self, row_group, column, chunk, &mut input, scratch));
        }
        outcome
    }

    /// The row group and the column of a chunk that is numbered through the file.
    fn place_of_chunk(&self, number: usize) -> (usize, usize) {
        let columns = self.footer().schema().num_columns();
        (number / columns, number % columns)
    }

    /// Each task's chunks, numbered through the file.
    fn tasks(&self) -> Vec<Range<usize>> {
        let footer = self.footer();
        let mut tasks = Vec::<Range<usize>>::new();
        let mut task_bytes = 0_u64;
        for number in 0..footer.row_groups().len() * footer.schema().num_columns() {
            let chunk_bytes = self.rough_size(number);
            task_bytes = task_bytes.saturating_add(chunk_bytes);
            match tasks.last_mut() {
                Some(task) if task_bytes <= TASK_BYTES => task.end += 1,
                _ => {
                    tasks.push(number..number + 1);
                    task_bytes = chunk_bytes;
                }
            }
        }
        tasks
    }

    fn rough_size(&self, number: usize) -> u64 {
        let footer = self.footer();
        let (row_group, column) = self.place_of_chunk(number);
        let columns = footer.schema().num_columns() as u64;
        match footer.row_groups()[row_group].total_byte_size / columns {
            mean @ 1..TINY_CHUNK => mean,
            _ => footer
                .chunk_location(row_group, column)
                .map_or(0, |location| location.range.end - location.range.start),
        }
    }
}
