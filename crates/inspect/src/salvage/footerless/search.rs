//! Sharing pages out among row groups and columns.
//!
//! Once a row group's number of rows is chosen, every boundary in it follows: each column takes
//! pages until it has that many. So the choices are the row counts at which the first column's pages
//! end. A row group is accepted only if no other choice explains the rest of the file as well.

use std::collections::BTreeMap;
use std::ops::Range;

use lamella_page_header::Content;

use super::fit::{Fit, Fitter};
use super::walk::Ending;

/// The search may look at each page this many times, and this many more in all. Only where columns
/// cannot be told apart does it come near that.
const PATIENCE: (usize, usize) = (2_000, 5_000_000);

/// A row group: its rows, and each column's pages by their numbers.
#[derive(Clone)]
pub(super) struct Group {
    pub rows: u64,
    pub chunks: Vec<Range<usize>>,
}

/// Why there are no more row groups.
pub(super) enum Stop {
    /// Every page is in one.
    Done,
    /// The next is incomplete.
    Incomplete,
    /// The next could have any of these numbers of rows. `None` is more than the file has left.
    Ambiguous(Vec<Option<u64>>),
    /// However the pages are shared out, one at or before this one suits no column.
    Misfit(usize),
}

enum Outcome<T> {
    Whole(T),
    /// The pages end first, with nothing amiss.
    RunsOut,
    Fails,
}

/// The ways to go on from one page.
#[derive(Default)]
struct Choices {
    /// The rows of a group, and the page after it.
    groups: Vec<(u64, usize)>,
    runs_out: bool,
}

pub(super) struct Search<'a, 'f> {
    fitter: &'a mut Fitter<'f>,
    /// The rows of every group but the last, if they are known.
    group_rows: Option<u64>,
    steps: usize,
    furthest: usize,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn run(fitter: &'a mut Fitter<'f>, group_rows: Option<u64>) -> (Vec<Group>, Stop) {
        let count = fitter.walked.pages.len();
        let mut search = Self { fitter, group_rows, steps: 0, furthest: 0 };
        let mut from = BTreeMap::from([(0, Choices::default())]);
        let mut next = Some(0);
        while let Some(start) = next.filter(|&start| start < count) {
            let choices = search.choices(start);
            if search.is_exhausted(count) {
                return (Vec::new(), Stop::Ambiguous(Vec::new()));
            }
            choices.groups.iter().for_each(|&(_, end)| _ = from.entry(end).or_default());
            from.insert(start, choices);
            next = from.range(start + 1..).next().map(|(&start, _)| start);
        }
        // From the end backwards, drop the choices that lead nowhere.
        let mut viable = vec![false; count + 1];
        for (&start, choices) in from.iter_mut().rev() {
            choices.groups.retain(|&(_, end)| viable[end]);
            viable[start] = start == count || choices.runs_out || !choices.groups.is_empty();
        }

        let mut groups = Vec::new();
        let mut start = 0;
        let stop = loop {
            match (&from[&start].groups[..], from[&start].runs_out) {
                _ if start == count => break Stop::Done,
                ([], true) => break Stop::Incomplete,
                ([], false) => break Stop::Misfit(search.furthest.min(count - 1)),
                (&[(rows, end)], false) => {
                    if let Outcome::Whole(chunks) = search.group(start, rows) {
                        groups.push(Group { rows, chunks });
                    }
                    start = end;
                }
                (several, runs_out) => {
                    let rows = several.iter().map(|&(rows, _)| Some(rows));
                    break Stop::Ambiguous(rows.chain(runs_out.then_some(None)).collect());
                }
            }
        };
        (groups, stop)
    }

    fn is_exhausted(&self, pages: usize) -> bool {
        self.steps > PATIENCE.0 * pages + PATIENCE.1
    }

    fn choices(&mut self, start: usize) -> Choices {
        let count = self.fitter.walked.pages.len();
        let is_sealed = self.fitter.walked.ending == Ending::Sealed;
        let mut sizes = Vec::new();
        let first = self.chunk(start, 0, u64::MAX, &mut |rows| sizes.push(rows));
        sizes.dedup();
        sizes.retain(|&rows| rows > 0);
        let mut choices = Choices::default();
        if self.fitter.columns() == 1 {
            // A lone column's rows are the same however they are grouped.
            sizes.drain(..sizes.len().saturating_sub(1));
            self.group_rows = None;
        }
        let is_too_long =
            sizes.last().zip(self.group_rows).is_some_and(|(&rows, most)| rows >= most);
        choices.runs_out = matches!(first, Outcome::RunsOut)
            && !is_too_long
            && (sizes.is_empty() || self.fitter.columns() > 1);
        for rows in sizes
            .into_iter()
            .filter(|&rows| self.group_rows.is_none_or(|most| rows <= most))
            .collect::<Vec<_>>()
        {
            let is_short = self.group_rows.is_some_and(|most| rows < most);
            match self.group(start, rows) {
                _ if self.is_exhausted(count) => break,
                Outcome::Whole(chunks) => match chunks.last().map_or(count, |chunk| chunk.end) {
                    // Only the last group may be short, and only a seal shows that it is whole.
                    end if is_short && (end < count || !is_sealed) => {
                        choices.runs_out |= end == count
                    }
                    end => choices.groups.push((rows, end)),
                },
                Outcome::RunsOut => choices.runs_out = true,
                Outcome::Fails => {}
            }
        }
        choices
    }

    fn group(&mut self, mut start: usize, rows: u64) -> Outcome<Vec<Range<usize>>> {
        let mut chunks = Vec::new();
        for column in 0..self.fitter.columns() {
            match self.chunk(start, column, rows, &mut |_| {}) {
                Outcome::Whole(end) => chunks.push(std::mem::replace(&mut start, end)..end),
                Outcome::RunsOut => return Outcome::RunsOut,
                Outcome::Fails => return Outcome::Fails,
            }
        }
        Outcome::Whole(chunks)
    }

    /// Where a chunk of `column` that has `rows` ends. `passed` gets its rows so far, page by page.
    fn chunk(
        &mut self,
        start: usize,
        column: usize,
        rows: u64,
        passed: &mut dyn FnMut(u64),
    ) -> Outcome<usize> {
        let mut found = 0;
        let mut entries = 0;
        for at in start..self.fitter.walked.pages.len() {
            let pages = &self.fitter.walked.pages;
            let content = pages[at].layout.content;
            let is_first = at == start;
            let is_apart = !is_first && pages[at - 1].body().end != pages[at].position.offset;
            let is_full = found == rows;
            let ended = if is_full { Outcome::Whole(at) } else { Outcome::Fails };
            (self.steps, self.furthest) = (self.steps + 1, self.furthest.max(at));
            let is_flat = self.fitter.is_flat(column);
            if is_apart
                || is_full && is_flat
                || !is_first && matches!(content, Content::Dictionary { .. })
            {
                return ended;
            }
            found += match (content, self.fitter.fit(at, column)) {
                (_, Fit::No) => return ended,
                (Content::Dictionary { values, .. }, _) => {
                    entries = values;
                    0
                }
                (Content::Data(data), Fit::Unreadable) if is_flat => data.entries as u64,
                // The rows in it cannot be counted, so nothing after it can be placed.
                (_, Fit::Unreadable) => return if is_full { ended } else { Outcome::RunsOut },
                (_, Fit::Yes { rows, starts_inside_row, dictionary }) => {
                    if dictionary > entries
                        || starts_inside_row && found == 0
                        || is_full && rows > 0
                    {
                        return ended;
                    }
                    rows
                }
            };
            if found > rows {
                return Outcome::Fails;
            }
            passed(found);
        }
        match self.fitter.walked.ending {
            _ if found == rows => Outcome::Whole(self.fitter.walked.pages.len()),
            Ending::Sealed => Outcome::Fails,
            _ => Outcome::RunsOut,
        }
    }
}
