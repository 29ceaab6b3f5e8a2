//! Checking a whole file against the specification and against itself.

mod chunk;
mod claims;
mod extremes;
mod report;
mod structure;
mod tally;
mod values;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

pub(crate) use chunk::{CheckedChunk, Piece};
pub use report::{Finding, Report, Severity};

use crate::Inspector;
use chunk::{Checker, Scratch};

/// Neighbouring chunks are one task up to this size, so that small ones are read together.
const TASK_BYTES: u64 = 1 << 20;

impl Inspector {
    /// Reads and checks every byte that the footer refers to, on up to `threads` threads. 0 means
    /// one for each core.
    pub fn verify(&self, threads: usize) -> Report {
        let (mut findings, chunks) = self.check_chunks(
            threads,
            || self.check_footer(),
            |chunk| {
                let pages = chunk.pieces.iter().filter_map(|piece| piece.page);
                let counts =
                    (pages.clone().count(), pages.filter(|it| it.layout.crc.is_some()).count());
                (chunk.findings, chunk.occurrences, chunk.regions, counts)
            },
        );
        let (mut regions, mut pages, mut checksums) = (Vec::new(), 0, 0);
        let mut neighbour = Vec::new();
        for (number, (found, occurrences, places, counts)) in chunks.into_iter().enumerate() {
            findings.extend(found);
            findings.extend(self.check_neighbours(self.place(number), &neighbour, &occurrences));
            regions.extend(places.into_iter().flatten());
            (neighbour, pages, checksums) = (occurrences, pages + counts.0, checksums + counts.1);
        }
        findings.extend(self.check_regions(regions));
        findings.sort_by_key(|finding| (finding.row_group, finding.column));
        Report { pages: pages as u64, checksums: checksums as u64, ..Report::of(findings) }
    }

    /// The row group and the column of a chunk that is numbered through the file.
    fn place(&self, chunk: usize) -> (usize, usize) {
        let columns = self.footer().schema().num_columns();
        (chunk / columns, chunk % columns)
    }

    /// What `keep` makes of each chunk, row group by row group. The caller's thread does
    /// `meanwhile` before it joins in.
    pub(crate) fn check_chunks<M, T: Send>(
        &self,
        threads: usize,
        meanwhile: impl FnOnce() -> M,
        keep: impl Fn(CheckedChunk) -> T + Sync,
    ) -> (M, Vec<T>) {
        let (tasks, next) = (self.tasks(), AtomicUsize::new(0));
        let work = || {
            let (mut done, mut scratch) = (Vec::new(), Scratch::default());
            while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                let places = task.clone().map(|number| self.place(number));
                let chunks: Vec<_> =
                    places.clone().map(|(group, it)| self.file().chunk_of(group, it)).collect();
                let mut input = self.file().chunk_input();
                let with_rows = chunks.iter().flatten().filter(|chunk| chunk.rows > 0);
                with_rows.clone().for_each(|chunk| input.expect(chunk));
                self.file()
                    .source()
                    .prefetch(&Vec::from_iter(with_rows.map(|it| it.range.clone())));
                let checked = places.zip(chunks).map(|(place, chunk)| {
                    keep(Checker::check(self, place, chunk, &mut input, &mut scratch))
                });
                done.push((task.start, checked.collect::<Vec<_>>()));
            }
            done
        };
        let threads = match threads {
            0 if tasks.len() > 1 => thread::available_parallelism().map_or(1, Into::into),
            threads => threads,
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads.min(tasks.len())).map(|_| scope.spawn(work)).collect();
            let (own, mut done) = (meanwhile(), work());
            for other in others {
                done.extend(other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            done.sort_unstable_by_key(|&(first, _)| first);
            (own, done.into_iter().flat_map(|(_, chunks)| chunks).collect())
        })
    }

    fn tasks(&self) -> Vec<Range<usize>> {
        let footer = self.footer();
        let (mut tasks, mut bytes) = (Vec::<Range<usize>>::new(), u64::MAX);
        for number in 0..footer.row_groups().len() * footer.schema().num_columns() {
            let (row_group, column) = self.place(number);
            let len = footer
                .chunk_location(row_group, column)
                .map_or(0, |it| it.range.end - it.range.start);
            bytes = bytes.saturating_add(len);
            match tasks.last_mut() {
                Some(task) if bytes <= TASK_BYTES => task.end += 1,
                _ => {
                    tasks.push(number..number + 1);
                    bytes = len;
                }
            }
        }
        tasks
    }
}
