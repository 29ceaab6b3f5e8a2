//! Timing two contenders, and the table of results.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, ensure};
use bytes::Bytes;

use crate::{BATCH, PAGE, PAGES};

const ROUNDS: usize = 15;

/// Nanoseconds for each value.
#[derive(Clone, Copy)]
pub struct Times {
    ours: f64,
    theirs: f64,
}

/// Runs each side over all pages, by turns, and keeps its quickest round.
pub fn race<P>(
    pages: &[P],
    mut ours: impl FnMut(&P) -> Result<()>,
    mut theirs: impl FnMut(&P) -> Result<()>,
) -> Result<Times> {
    let time = |side: &mut dyn FnMut(&P) -> Result<()>| {
        let start = Instant::now();
        for page in pages {
            side(black_box(page))?;
        }
        anyhow::Ok(start.elapsed().as_secs_f64() * 1e9 / (PAGE * PAGES) as f64)
    };
    let mut best = Times { ours: f64::MAX, theirs: f64::MAX };
    for _ in 0..ROUNDS {
        best.ours = best.ours.min(time(&mut ours)?);
        best.theirs = best.theirs.min(time(&mut theirs)?);
    }
    Ok(best)
}

/// Races two decoders that fill slices. Each side opens a page and returns its `read`. Both must
/// first give back `values`.
pub fn race_decoders<T, A, B>(
    values: &[T],
    pages: &[Bytes],
    ours: impl Fn(Bytes) -> Result<A>,
    theirs: impl Fn(Bytes) -> Result<B>,
) -> Result<Times>
where
    T: Copy + PartialEq,
    A: FnMut(&mut [T]) -> Result<()>,
    B: FnMut(&mut [T]) -> Result<()>,
{
    fn batches<T>(mut read: impl FnMut(&mut [T]) -> Result<()>, out: &mut [T]) -> Result<()> {
        let mut lens = (0..PAGE).step_by(BATCH).map(|done| BATCH.min(PAGE - done));
        lens.try_for_each(|len| read(black_box(&mut out[..len])))
    }
    for (page, values) in pages.iter().zip(values.chunks(PAGE)) {
        let mut a = vec![values[0]; PAGE];
        let mut b = vec![values[0]; PAGE];
        a.chunks_mut(BATCH).try_for_each(ours(page.clone())?)?;
        b.chunks_mut(BATCH).try_for_each(theirs(page.clone())?)?;
        ensure!(a == values && b == values, "a decoder gave wrong values");
    }
    // Both sides write to memory that starts a cache line, as Arrow's buffers do.
    let mut buffers = [(); 2].map(|()| vec![values[0]; BATCH + 64]);
    let [a, b] = buffers.each_mut().map(|buffer| {
        let start = buffer.as_ptr().align_offset(64);
        &mut buffer[start..]
    });
    race(pages, |page| batches(ours(page.clone())?, a), |page| batches(theirs(page.clone())?, b))
}

/// A Markdown table, printed as it is measured.
pub struct Table {
    filters: Vec<String>,
    show_cases: bool,
}

impl Table {
    pub fn new(mut filters: Vec<String>) -> Self {
        let show_cases = filters.extract_if(.., |filter| filter == "--cases").count() > 0;
        println!("| Work | Lamella, ns | arrow-rs, ns | Ratio | Worst case |");
        println!("|---|--:|--:|--:|--:|");
        Self { filters, show_cases }
    }

    /// Prints the geometric means over `cases`, and the least ratio among them.
    pub fn row<C: std::fmt::Debug + Copy>(
        &mut self,
        name: &str,
        cases: impl IntoIterator<Item = C>,
        mut measure: impl FnMut(C) -> Result<Times>,
    ) -> Result<()> {
        if !self.filters.is_empty() && !self.filters.iter().any(|filter| name.contains(filter)) {
            return Ok(());
        }
        let mut all = Vec::new();
        for case in cases {
            let Times { ours, theirs } = measure(case)?;
            if self.show_cases {
                println!("| - {case:?} | {ours:.3} | {theirs:.3} | {:.1} | |", theirs / ours);
            }
            all.push((ours, theirs));
        }
        let mean = |side: fn(&(f64, f64)) -> f64| {
            (all.iter().map(|times| side(times).ln()).sum::<f64>() / all.len() as f64).exp()
        };
        let ours = mean(|times| times.0);
        let theirs = mean(|times| times.1);
        let worst = all.iter().map(|(ours, theirs)| theirs / ours).fold(f64::MAX, f64::min);
        println!("| {name} | {ours:.3} | {theirs:.3} | {:.1} | {worst:.1} |", theirs / ours);
        Ok(())
    }
}
