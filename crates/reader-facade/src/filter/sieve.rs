//! Testing the rows of one row group, a window at a time.
//!
//! Each part of the top-level AND is a stage. A stage's columns are decoded only for the rows that
//! earlier stages have left, and the stages that drop most rows for least time go first.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Instant;

use arrow_array::ArrayRef;
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use lamella_column_reader::{Reader, Workspace};
use lamella_predicate::{Condition, Predicate};

use super::prune::{Described, Group};
use super::tested::{Decoded, Tested};
use super::{Binding, Outcome, Pruner, fetch, masks};
use crate::Result;
use crate::plan::{Chunks, Plan, Split};

pub(crate) struct Sieve {
    /// By their numbers in the binding.
    columns: BTreeMap<usize, Tested>,
    stages: Vec<Stage>,
    /// The first row of the window.
    first: u64,
    /// What is left of the window, last rows first. There is more than one part only where a
    /// column's values did not fit one batch.
    parts: Vec<Part>,
}

struct Stage {
    predicate: Predicate,
    columns: Vec<usize>,
    /// Running totals, in which older windows count for less and less.
    nanoseconds: f64,
    rows_worked: f64,
    rows_in: f64,
    rows_out: f64,
}

/// Some rows of the window on their way through the stages.
#[derive(Clone)]
struct Part {
    rows: BooleanBuffer,
    stage: usize,
    decoded: BTreeMap<usize, Decoded>,
}

/// Rows that passed.
pub(crate) struct Passed {
    pub(crate) first: u64,
    pub(crate) rows: BooleanBuffer,
    /// Their values in the [`fields`](Sieve::fields).
    pub(crate) arrays: Vec<ArrayRef>,
}

impl Sieve {
    /// The bytes of each leaf that testing `split` reads.
    pub(crate) fn chunks(
        plan: &Plan,
        binding: &Binding,
        split: &Split,
        map: &fetch::PageMap,
    ) -> Result<Chunks> {
        let nodes = binding
            .numbers(&split.predicate)
            .into_iter()
            .map(|number| (number, &binding.column(number).node));
        Chunks::new(plan, split.row_group, map, nodes)
    }

    /// Opens the `tested` chunks, and drops from the split's predicate what dictionaries settle.
    pub(crate) fn open(
        plan: &Plan,
        binding: &Binding,
        split: &mut Split,
        [tested, returned]: [&Chunks; 2],
        workspace: &mut Workspace,
    ) -> Result<Self> {
        let mut conditions = BTreeMap::<_, Vec<_>>::new();
        for condition in split.predicate.conditions() {
            conditions.entry(binding.number(condition)).or_default().push(condition);
        }
        let mut columns = BTreeMap::new();
        for (number, conditions) in conditions {
            let column = binding.column(number);
            let chunks = column
                .output
                .map_or_else(|| tested.budgeted(number), |field| returned.budgeted(field));
            let looked_up = !matches!(column.node.field.data_type(), DataType::Dictionary(..));
            let budget =
                if column.output.is_some() && looked_up { chunks[0].1 } else { usize::MAX };
            let reader =
                Reader::new(plan.input(), plan.file.footer().schema(), [&column.node], chunks);
            let reader = reader.map_err(|error| plan.column_error(error))?;
            columns.insert(number, Tested::new(reader, column, budget, &conditions));
        }
        let mut sieve = Self { columns, stages: Vec::new(), first: 0, parts: Vec::new() };
        if plan.options.pruners.contains(&Pruner::Dictionary) {
            sieve.ask_dictionaries(&Group::of(plan, binding, split), split, workspace)?;
        }
        let needed = binding.numbers(&split.predicate);
        sieve.columns.retain(|number, _| needed.binary_search(number).is_ok());
        let stage = |predicate: &Predicate| {
            let columns = binding.numbers(predicate);
            Stage::new(
                predicate.clone(),
                columns.iter().map(|&number| tested.stored_row_bytes(number)).sum(),
                columns,
            )
        };
        sieve.stages = match &split.predicate {
            Predicate::And(parts) => parts.iter().map(stage).collect(),
            whole => vec![stage(whole)],
        };
        Ok(sieve)
    }

    fn ask_dictionaries(
        &mut self,
        group: &Group,
        split: &mut Split,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let mut failure = Ok(());
        let judge = |condition: &Condition| {
            let Described { leaf, meta, column, .. } = group.describe(condition)?;
            match fetch::is_all_encoded(meta) {
                _ if !condition.needs_values() => {
                    return Err(Outcome::unusable("it holds no nulls"));
                }
                Some(true) => {}
                Some(false) => return Err(Outcome::unusable("some pages have no dictionary")),
                None => {
                    return Err(Outcome::unusable("the footer does not say that all pages use it"));
                }
            }
            let tested = self.columns.get_mut(&group.binding.number(condition)).expect("opened");
            let entries = tested
                .test_dictionary(group.plan, condition, workspace)
                .map_err(|error| failure = Err(error));
            let may_hold_nulls = match group.plan.options.pruners.contains(&Pruner::Statistics) {
                true => leaf.chunk(meta, group.rows).may_hold_nulls,
                false => group.plan.file.footer().schema().column(*column).max_definition() > 0,
            };
            let verdict = entries.ok().flatten().and_then(|it| it.passing().as_constant());
            Ok(verdict.filter(|&passes| passes == condition.keeps_nulls() || !may_hold_nulls))
        };
        group.ask(Pruner::Dictionary, split, judge);
        failure
    }

    /// The fields of the batch that are decoded here, and so by no lane.
    pub(crate) fn fields(&self, binding: &Binding) -> Vec<usize> {
        self.columns.keys().filter_map(|&number| binding.column(number).output).collect()
    }

    /// Whether the last window has been seen to its end.
    pub(crate) fn is_idle(&self) -> bool {
        self.parts.is_empty()
    }

    /// Begins a window, of whose rows those in `ranges` are tested.
    pub(crate) fn start(&mut self, window: Range<u64>, ranges: impl Iterator<Item = Range<u64>>) {
        self.stages.sort_by(|a, b| a.price().total_cmp(&b.price()));
        self.first = window.start;
        self.parts.push(Part {
            rows: masks::of_rows(window, ranges),
            stage: 0,
            decoded: BTreeMap::new(),
        });
    }

    /// Takes the next part of the window through the stages, and returns at most `limit` rows.
    pub(crate) fn advance(
        &mut self,
        plan: &Plan,
        binding: &Binding,
        limit: usize,
        workspace: &mut Workspace,
    ) -> Result<Option<Passed>> {
        let Some(mut part) = self.parts.pop() else { return Ok(None) };
        let mut count = masks::bits(&part.rows).count_ones();
        while let Some(stage) = self.stages.get_mut(part.stage) {
            let began = Instant::now();
            for &number in &stage.columns {
                if part.decoded.contains_key(&number) {
                    continue;
                }
                let tested = self.columns.get_mut(&number).expect("opened");
                let column = binding.column(number);
                let rows = (self.first, &part.rows);
                let (decoded, rest) = tested.read(plan, column, rows, workspace)?;
                self.parts.extend(rest.map(|rows| Part { rows, ..part.clone() }));
                part.rows = decoded.rows.clone();
                part.decoded.insert(number, decoded);
            }
            let mut test = |condition: &Condition| {
                let number = binding.number(condition);
                self.columns.get_mut(&number).expect("opened").test(
                    plan,
                    condition,
                    &part.decoded[&number],
                )
            };
            part.rows = narrow(&stage.predicate, &part.rows, &mut test)?;
            let before = std::mem::replace(&mut count, masks::bits(&part.rows).count_ones());
            stage.record(began, part.rows.len(), before, count);
            if count == 0 {
                return Ok(None);
            }
            part.stage += 1;
        }
        let fitting = part
            .decoded
            .iter()
            .map(|(number, decoded)| self.columns[number].rows_that_fit(decoded));
        let most = fitting.fold(limit, usize::min);
        if count > most {
            let (now, rows) = masks::split(&part.rows, most);
            self.parts.push(Part { rows, ..part.clone() });
            (part.rows, count) = (now, most);
        }
        let arrays = part.decoded.into_iter().filter_map(|(number, decoded)| {
            let column = binding.column(number);
            column
                .output
                .map(|_| decoded.into_array(&part.rows, count, column.node.field.data_type()))
        });
        let arrays = arrays.collect::<Result<_, _>>().map_err(|error| plan.column_error(error))?;
        Ok(Some(Passed { first: self.first, rows: part.rows, arrays }))
    }
}

/// Those of `rows` that pass.
fn narrow(
    predicate: &Predicate,
    rows: &BooleanBuffer,
    test: &mut impl FnMut(&Condition) -> Result<BooleanBuffer>,
) -> Result<BooleanBuffer> {
    match predicate {
        Predicate::Condition(condition) => Ok(rows & &test(condition)?),
        Predicate::And(parts) => {
            parts.iter().try_fold(rows.clone(), |rows, part| narrow(part, &rows, test))
        }
        Predicate::Or(parts) => {
            parts.iter().try_fold(BooleanBuffer::new_unset(rows.len()), |passed, part| {
                Ok(&passed | &narrow(part, rows, test)?)
            })
        }
    }
}

impl Stage {
    /// Until it is measured, a stage is taken to cost by its bytes and to drop half the rows.
    fn new(predicate: Predicate, row_bytes: f64, columns: Vec<usize>) -> Self {
        let nanoseconds = 0.2 + row_bytes / 4.0;
        Self { predicate, columns, nanoseconds, rows_worked: 1.0, rows_in: 1.0, rows_out: 0.5 }
    }

    /// The time that it takes to drop a row.
    fn price(&self) -> f64 {
        self.nanoseconds / self.rows_worked / (1.0 - self.rows_out / self.rows_in).max(1e-6)
    }

    fn record(&mut self, began: Instant, window: usize, rows_in: usize, rows_out: usize) {
        let add = |total: &mut f64, now: f64| *total = *total * 0.75 + now;
        add(&mut self.nanoseconds, began.elapsed().as_nanos() as f64);
        // Part of the work, such as decompression, is the same however few rows are left.
        add(&mut self.rows_worked, (window + rows_in) as f64 / 2.0);
        add(&mut self.rows_in, rows_in as f64);
        add(&mut self.rows_out, rows_out as f64);
    }
}
