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
use crate::model::Region;
use chunk::{Checker, Scratch};

/// Neighbouring chunks are one task up to this size, so that small ones are read together.
const TASK_BYTES: u64 = 256 << 10;
const TINY_CHUNK: u64 = 4 << 10;

/// What is kept of some neighbouring chunks, for the checks between chunks.
#[derive(Default)]
struct Gathered {
    findings: Vec<Finding>,
    /// Those that are not empty, by the chunk's number.
    occurrences: Vec<(usize, Vec<u64>)>,
    regions: Vec<Region>,
    pages: u64,
    checksums: u64,
}

impl Gathered {
    fn add(&mut self, number: usize, chunk: CheckedChunk) {
        for page in chunk.pieces.iter().filter_map(|piece| piece.page.as_ref()) {
            self.pages += 1;
            self.checksums += u64::from(page.layout.crc.is_some());
        }
        self.findings.extend(chunk.findings);
        self.occurrences
            .extend((!chunk.occurrences.is_empty()).then_some((number, chunk.occurrences)));
        self.regions.extend(chunk.regions.into_iter().flatten());
    }
}

impl Inspector {
    /// Reads and checks every byte that the footer refers to, on up to `threads` threads. 0 means
    /// one for each core.
    pub fn verify(&self, threads: usize) -> Report {
        let (mut findings, parts) =
            self.check_chunks(threads, || self.check_footer(), Gathered::add);
        let mut pages = 0;
        let mut checksums = 0;
        let mut neighbour = (0, Vec::new());
        let regions = self.check_regions(parts.iter().flat_map(|part| &part.regions).collect());
        for part in parts {
            findings.extend(part.findings);
            for (number, own) in part.occurrences {
                let before = if neighbour.0 + 1 == number { &neighbour.1[..] } else { &[] };
                findings.extend(self.check_neighbours(self.place(number), before, &own));
                neighbour = (number, own);
            }
            (pages, checksums) = (pages + part.pages, checksums + part.checksums);
        }
        findings.extend(regions);
        findings.sort_by_key(|finding| (finding.row_group, finding.column));
        Report { pages, checksums, ..Report::of(findings) }
    }

    /// The row group and the column of a chunk that is numbered through the file.
    fn place(&self, chunk: usize) -> (usize, usize) {
        let columns = self.footer().schema().num_columns();
        (chunk / columns, chunk % columns)
    }

    /// Has `keep` add each chunk, with its number, to what is kept of its task. The results are in
    /// order. The caller's thread does `meanwhile` before it joins in.
    pub(crate) fn check_chunks<M, T: Default + Send>(
        &self,
        threads: usize,
        meanwhile: impl FnOnce() -> M,
        keep: impl Fn(&mut T, usize, CheckedChunk) + Sync,
    ) -> (M, Vec<T>) {
        let tasks = self.tasks();
        let next = AtomicUsize::new(0);
        let work = || {
            let mut done = Vec::new();
            let mut scratch = Scratch::default();
            while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                let places = task.clone().map(|number| self.place(number));
                let chunks: Vec<_> =
                    places.map(|(group, it)| self.file().chunk_of(group, it)).collect();
                let mut input = self.file().chunk_input();
                let with_rows = chunks.iter().flatten().filter(|chunk| chunk.rows > 0);
                with_rows.clone().for_each(|chunk| input.expect(chunk));
                self.file()
                    .source()
                    .prefetch(&Vec::from_iter(with_rows.map(|it| it.range.clone())));
                let mut kept = T::default();
                for (number, chunk) in task.clone().zip(chunks) {
                    let checked =
                        Checker::check(self, self.place(number), chunk, &mut input, &mut scratch);
                    keep(&mut kept, number, checked);
                }
                done.push((task.start, kept));
            }
            done
        };
        let threads = match threads {
            0 if tasks.len() > 1 => thread::available_parallelism().map_or(1, Into::into),
            threads => threads,
        };
        thread::scope(|scope| {
            let others: Vec<_> = (1..threads.min(tasks.len())).map(|_| scope.spawn(work)).collect();
            let own = meanwhile();
            let mut done = work();
            for other in others {
                done.extend(other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            done.sort_unstable_by_key(|&(first, _)| first);
            (own, done.into_iter().map(|(_, kept)| kept).collect())
        })
    }

    fn tasks(&self) -> Vec<Range<usize>> {
        let footer = self.footer();
        let mut tasks = Vec::<Range<usize>>::new();
        let mut bytes = u64::MAX;
        let columns = footer.schema().num_columns();
        for number in 0..footer.row_groups().len() * columns {
            let (row_group, column) = self.place(number);
            let stored =
                || footer.chunk_location(row_group, column).map(|it| it.range.end - it.range.start);
            // Where chunks are tiny, finding each one's size would take a good part of the time.
            let len = match footer.row_groups()[row_group].total_byte_size / columns as u64 {
                mean @ 1..TINY_CHUNK => mean,
                _ => stored().unwrap_or(0),
            };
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
