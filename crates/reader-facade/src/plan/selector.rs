//! Which rows of a row group are read.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, Int64Array};
use lamella_column_reader::{Selection, Workspace};

use super::{Chunks, Lane, Piece, Plan, Split};
use crate::Result;
use crate::filter::{Announcer, PageMap, Sieve, masks};

/// Hands out the wanted rows of one split, a window at a time.
pub(crate) struct Selector {
    split: Split,
    /// The first row that no window has covered.
    next: u64,
    window_rows: usize,
    /// How many more rows the scan could want.
    wanted: u64,
    /// Absent if no row needs a test.
    sieve: Option<Box<Sieve>>,
    /// The fields that the sieve decodes, and then the row numbers.
    fields: Arc<[usize]>,
    announcer: Announcer,
}

/// Rows for every lane to read. There is at least one.
pub(crate) struct Window {
    pub(crate) rows: Selection,
    /// The fields that choosing the rows has already decoded, which no lane reads.
    pub(crate) decoded: Piece,
}

impl Selector {
    /// The selector of `split`, and the lanes that follow it.
    pub(crate) fn open(
        plan: &Plan,
        split: &Split,
        workspace: &mut Workspace,
    ) -> Result<(Self, Vec<Lane>)> {
        let (mut split, pages) = (split.clone(), PageMap::load(plan, split)?);
        let returned =
            Chunks::new(plan, split.row_group, &pages, plan.mapping.fields.iter().enumerate())?;
        let mut window_rows = returned.window_rows(plan);
        let mut announcer = Announcer::new(pages, &returned);
        let mut sieve = None;
        let mut fields = Vec::new();
        match plan.binding.as_ref().filter(|_| split.is_open()) {
            Some(binding) => {
                let tested = Sieve::chunks(plan, binding, &split, announcer.pages())?;
                window_rows = window_rows.min(tested.window_rows(plan));
                announcer.before_testing(plan, &split, &tested);
                let opened =
                    Sieve::open(plan, binding, &mut split, [&tested, &returned], workspace)?;
                fields = opened.fields(binding);
                sieve = split.is_open().then(|| opened.into());
            }
            None => announcer.all(plan, &split.rows),
        }
        let mut lanes = Vec::new();
        let mut wanted = 0;
        if split.predicate.as_constant() != Some(false) {
            (lanes, wanted) = (returned.into_lanes(plan, &fields), plan.output.end);
        }
        let all = 0..plan.file.footer().row_groups()[split.row_group].num_rows;
        if sieve.is_none()
            && wanted >= all.end
            && split.rows.within(all.clone()).next() == Some(all)
        {
            lanes.iter_mut().for_each(|lane| lane.reads_all(plan));
        }
        fields.extend(plan.options.row_numbers.is_some().then_some(plan.mapping.fields.len()));
        Ok((
            Self { split, next: 0, window_rows, wanted, sieve, fields: fields.into(), announcer },
            lanes,
        ))
    }

    /// The most rows that a window has.
    pub(crate) fn window_rows(&self) -> usize {
        self.window_rows
    }

    pub(crate) fn is_finished(&self) -> bool {
        let is_idle = self.sieve.as_ref().is_none_or(|sieve| sieve.is_idle());
        self.wanted == 0 || is_idle && self.split.rows.within(self.next..u64::MAX).next().is_none()
    }

    /// The row before which it is done. A dictionary or a limit may have ended the search.
    pub(crate) fn reached(&self) -> u64 {
        if self.wanted == 0 { u64::MAX } else { self.next }
    }

    /// Goes through some more rows, and returns those that are wanted, if any are.
    pub(crate) fn advance(
        &mut self,
        plan: &Plan,
        workspace: &mut Workspace,
    ) -> Result<Option<Window>> {
        let Some((rows, mut arrays)) = self.select(plan, workspace)? else { return Ok(None) };
        self.announcer.before_reading(plan, &self.split, &rows);
        self.wanted = self.wanted.saturating_sub(rows.len() as u64);
        if plan.binding.is_some() {
            plan.reports()[self.split.report].rows_matched += rows.len() as u64;
        }
        if plan.options.row_numbers.is_some() {
            arrays.push(row_numbers(
                plan.file.footer().row_groups()[self.split.row_group].first_row,
                &rows,
            ));
        }
        // A piece with no arrays must weigh something too, or any number of them could wait.
        let bytes = arrays.iter().map(|array| array.get_buffer_memory_size());
        let weight = size_of::<Window>() + bytes.sum::<usize>();
        let decoded = Piece { rows: rows.len(), fields: self.fields.clone(), arrays, weight };
        Ok(Some(Window { rows, decoded }))
    }

    fn select(
        &mut self,
        plan: &Plan,
        workspace: &mut Workspace,
    ) -> Result<Option<(Selection, Vec<ArrayRef>)>> {
        let mut next_window = || {
            let window = self.split.rows.window(self.next, self.window_rows as u64);
            self.next = window.end;
            window
        };
        let (Some(sieve), Some(binding)) = (&mut self.sieve, &plan.binding) else {
            let window = next_window();
            let rows = match self.split.rows.within(window.clone()).nth(1) {
                None => Selection::range(window.start, (window.end - window.start) as usize),
                Some(_) => Selection::masked(
                    window.start,
                    &masks::of_rows(window.clone(), self.split.rows.within(window)),
                ),
            };
            return Ok(Some((rows, Vec::new())));
        };
        if sieve.is_idle() {
            let window = next_window();
            sieve.start(window.clone(), self.split.rows.within(window));
        }
        let passed = sieve.advance(
            plan,
            binding,
            self.wanted.try_into().unwrap_or(usize::MAX),
            workspace,
        )?;
        Ok(passed.map(|passed| (Selection::masked(passed.first, &passed.rows), passed.arrays)))
    }
}

fn row_numbers(group_start: u64, rows: &Selection) -> ArrayRef {
    let Range { start, end } = rows.span();
    let number = |row: u64| group_start.wrapping_add(row) as i64;
    let mut numbers = Vec::with_capacity(rows.len());
    match rows.mask() {
        Some(mask) => mask.for_each_one(|row| numbers.push(number(start + row as u64))),
        None => numbers.extend((start..end).map(number)),
    }
    Arc::new(Int64Array::from(numbers))
}
