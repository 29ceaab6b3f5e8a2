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
use crate::pages::is_dictionary;

/// The search gives up once it has looked at each page this many times, and [`SPARE_STEPS`] more in
/// all. Only where columns cannot be told apart does it come near that.
const STEPS_PER_PAGE: usize = 2_000;
const SPARE_STEPS: usize = 5_000_000;

/// A row group: its rows, and each column's pages by their numbers.
#[derive(Clone)]
pub(super) struct FoundGroup {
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

/// What comes of taking pages for a chunk or a row group.
enum Outcome<T> {
    Whole(T),
    /// The pages end first, with nothing amiss.
    RunsOut,
    Fails,
}

/// The ways to go on from one page.
#[derive(Default)]
struct Choices {
    groups: Vec<Choice>,
    /// Whether a row group may start here that the end of the file cuts off.
    runs_out: bool,
}

/// A whole row group that may start at some page.
struct Choice {
    rows: u64,
    /// The page after it.
    end: usize,
}

pub(super) struct Search<'a, 'f> {
    fitter: &'a mut Fitter<'f>,
    page_count: usize,
    /// The rows of every group but the last, if they are known.
    group_rows: Option<u64>,
    /// How often a page has been looked at.
    steps: usize,
    /// The last page that has been looked at.
    furthest: usize,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn run(fitter: &'a mut Fitter<'f>, group_rows: Option<u64>) -> (Vec<FoundGroup>, Stop) {
        let page_count = fitter.loose.pages.len();
        // A lone column's rows are the same however they are grouped.
        let group_rows = group_rows.filter(|_| fitter.columns() > 1);
        let mut search = Self { fitter, page_count, group_rows, steps: 0, furthest: 0 };
        let Some(mut choices) = search.all_choices() else {
            return (Vec::new(), Stop::Ambiguous(Vec::new()));
        };
        drop_dead_ends(&mut choices, page_count);
        search.follow(&choices)
    }

    /// The choices at each page that some series of row groups leads to. `None` if there are too many.
    fn all_choices(&mut self) -> Option<BTreeMap<usize, Choices>> {
        let mut all = BTreeMap::from([(0, Choices::default())]);
        let mut next = Some(0);
        while let Some(start) = next.filter(|&start| start < self.page_count) {
            let choices = self.choices(start);
            if self.is_exhausted() {
                return None;
            }
            for choice in &choices.groups {
                all.entry(choice.end).or_default();
            }
            all.insert(start, choices);
            next = all.range(start + 1..).next().map(|(&start, _)| start);
        }
        Some(all)
    }

    /// Takes row groups from the first page on, for as long as there is just one choice.
    fn follow(&mut self, all: &BTreeMap<usize, Choices>) -> (Vec<FoundGroup>, Stop) {
        let mut groups = Vec::new();
        let mut start = 0;
        let stop = loop {
            if start == self.page_count {
                break Stop::Done;
            }
            match (&all[&start].groups[..], all[&start].runs_out) {
                ([], true) => break Stop::Incomplete,
                ([], false) => break Stop::Misfit(self.furthest.min(self.page_count - 1)),
                (&[Choice { rows, end }], false) => {
                    if let Outcome::Whole(chunks) = self.group(start, rows) {
                        groups.push(FoundGroup { rows, chunks });
                    }
                    start = end;
                }
                (several, runs_out) => {
                    let sizes = several.iter().map(|choice| Some(choice.rows));
                    break Stop::Ambiguous(sizes.chain(runs_out.then_some(None)).collect());
                }
            }
        };
        (groups, stop)
    }

    fn is_exhausted(&self) -> bool {
        self.steps > STEPS_PER_PAGE * self.page_count + SPARE_STEPS
    }

    fn choices(&mut self, start: usize) -> Choices {
        let is_sealed = self.fitter.loose.ending == Ending::Sealed;
        let is_lone_column = self.fitter.columns() == 1;
        let mut sizes = Vec::new();
        let first_column = self.chunk(start, 0, u64::MAX, &mut |rows| sizes.push(rows));
        sizes.dedup();
        sizes.retain(|&rows| rows > 0);
        if is_lone_column {
            sizes.drain(..sizes.len().saturating_sub(1));
        }
        let most_rows = self.group_rows.unwrap_or(u64::MAX);
        let fills_a_group = sizes.last().is_some_and(|&rows| rows >= most_rows);
        let runs_out = matches!(first_column, Outcome::RunsOut)
            && !fills_a_group
            && (sizes.is_empty() || !is_lone_column);

        let mut choices = Choices { groups: Vec::new(), runs_out };
        for rows in sizes.into_iter().filter(|&rows| rows <= most_rows) {
            let outcome = self.group(start, rows);
            if self.is_exhausted() {
                break;
            }
            match outcome {
                Outcome::Whole(chunks) => {
                    let end = chunks.last().map_or(self.page_count, |chunk| chunk.end);
                    let is_last = end == self.page_count;
                    let is_short = self.group_rows.is_some_and(|full| rows < full);
                    // Only the last group may be short, and only a sealed file shows it to be whole.
                    if !is_short || (is_last && is_sealed) {
                        choices.groups.push(Choice { rows, end });
                    } else {
                        choices.runs_out |= is_last;
                    }
                }
                Outcome::RunsOut => choices.runs_out = true,
                Outcome::Fails => {}
            }
        }
        choices
    }

    /// The pages of each column, in a row group of `rows` that starts at the page `start`.
    fn group(&mut self, mut start: usize, rows: u64) -> Outcome<Vec<Range<usize>>> {
        let mut chunks = Vec::new();
        for column in 0..self.fitter.columns() {
            let end = match self.chunk(start, column, rows, &mut |_| {}) {
                Outcome::Whole(end) => end,
                Outcome::RunsOut => return Outcome::RunsOut,
                Outcome::Fails => return Outcome::Fails,
            };
            chunks.push(start..end);
            start = end;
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
        let is_flat = self.fitter.is_flat(column);
        let mut found = 0;
        let mut dictionary_len = 0;
        for position in start..self.page_count {
            self.steps += 1;
            self.furthest = self.furthest.max(position);
            let is_full = found == rows;
            let ends_here = if is_full { Outcome::Whole(position) } else { Outcome::Fails };
            if (is_full && is_flat) || (position > start && self.begins_a_chunk(position)) {
                return ends_here;
            }
            let content = self.fitter.loose.pages[position].layout.content;
            match (content, self.fitter.fit(position, column)) {
                (_, Fit::No) => return ends_here,
                (Content::Dictionary { values, .. }, _) => dictionary_len = values,
                (Content::Data(data), Fit::Unreadable) if is_flat => found += data.entries as u64,
                (_, Fit::Unreadable) if is_full => return ends_here,
                // The rows in it cannot be counted, so nothing after it can be placed.
                (_, Fit::Unreadable) => return Outcome::RunsOut,
                (_, Fit::Yes { rows: own_rows, starts_inside_row, dictionary_needed }) => {
                    let is_of_another_chunk = dictionary_needed > dictionary_len
                        || (starts_inside_row && found == 0)
                        || (is_full && own_rows > 0);
                    if is_of_another_chunk {
                        return ends_here;
                    }
                    found += own_rows;
                }
            }
            if found > rows {
                return Outcome::Fails;
            }
            passed(found);
        }
        match self.fitter.loose.ending {
            _ if found == rows => Outcome::Whole(self.page_count),
            Ending::Sealed => Outcome::Fails,
            _ => Outcome::RunsOut,
        }
    }

    /// Whether a page cannot be of the same chunk as the page before it.
    fn begins_a_chunk(&self, position: usize) -> bool {
        let pages = &self.fitter.loose.pages;
        let page = &pages[position];
        is_dictionary(page) || pages[position - 1].range().end != page.position.offset
    }
}

/// Drops the choices that do not lead on to the end of the pages.
fn drop_dead_ends(all: &mut BTreeMap<usize, Choices>, page_count: usize) {
    let mut leads_on = vec![false; page_count + 1];
    for (&start, choices) in all.iter_mut().rev() {
        choices.groups.retain(|choice| leads_on[choice.end]);
        leads_on[start] = start == page_count || choices.runs_out || !choices.groups.is_empty();
    }
}
