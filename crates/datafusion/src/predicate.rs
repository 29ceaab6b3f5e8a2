//! Handing DataFusion's filters to a scan: as Lamella's own where they translate, and otherwise as
//! predicates that call back into DataFusion.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use datafusion::arrow::array::{AsArray, BooleanArray, RecordBatch};
use datafusion::arrow::buffer::BooleanBuffer;
use datafusion::arrow::datatypes::Schema;
use datafusion::arrow::error::ArrowError;
use datafusion::common::Result;
use datafusion::physical_expr::utils::{collect_columns, reassign_expr_columns};
use datafusion::physical_expr::{PhysicalExprRef, conjunction_opt, split_conjunction};
use lamella::{HostPredicate, ScanOptions};

use crate::translate::translate;

/// A dynamic filter is judged once it has seen this many rows.
const TRIAL_ROWS: usize = 32 << 10;
/// Unless it keeps fewer than one row in this many, it costs more than the decoding that it saves.
const WORTHWHILE: usize = 4;

/// Has `options` keep just the rows that pass `filter`. The file's columns are those of `schema`.
pub(crate) fn add_exact_filter(
    options: &mut ScanOptions,
    filter: &PhysicalExprRef,
    schema: &Schema,
) -> Result<()> {
    for part in add_translations(options, filter, schema) {
        options.host_predicates.push(Arc::new(Callback::new(part, schema, None)?));
    }
    Ok(())
}

/// Has `options` drop rows that fail the present form of a dynamic `filter`, as far as that pays.
pub(crate) fn add_dynamic_filter(
    options: &mut ScanOptions,
    filter: &PhysicalExprRef,
    schema: &Schema,
    trial: &Arc<Trial>,
) -> Result<()> {
    let untranslated = add_translations(options, filter, schema);
    if let Some(rest) = conjunction_opt(untranslated)
        && trial.is_worthwhile()
    {
        options.host_predicates.push(Arc::new(Callback::new(rest, schema, Some(trial.clone()))?));
    }
    Ok(())
}

/// Returns the parts of the conjunction `filter` that Lamella's own filter does not settle.
fn add_translations(
    options: &mut ScanOptions,
    filter: &PhysicalExprRef,
    schema: &Schema,
) -> Vec<PhysicalExprRef> {
    let mut unsettled = Vec::new();
    for part in split_conjunction(filter) {
        let translation = translate(part, schema);
        if !translation.as_ref().is_some_and(|translation| translation.is_exact) {
            unsettled.push(part.clone());
        }
        if let Some(translation) = translation {
            options.add_filter(translation.filter);
        }
    }
    unsettled
}

/// How many rows a dynamic filter has kept so far.
#[derive(Debug, Default)]
pub(crate) struct Trial {
    rows_seen: AtomicUsize,
    rows_kept: AtomicUsize,
}

impl Trial {
    fn is_worthwhile(&self) -> bool {
        let seen = self.rows_seen.load(Relaxed);
        seen < TRIAL_ROWS || self.rows_kept.load(Relaxed) * WORTHWHILE < seen
    }
}

/// An expression that DataFusion evaluates on the columns that the scan decodes for it.
#[derive(Debug)]
struct Callback {
    columns: Vec<String>,
    expr: PhysicalExprRef,
    /// Present if the expression may be given up.
    trial: Option<Arc<Trial>>,
}

impl Callback {
    fn new(expr: PhysicalExprRef, schema: &Schema, trial: Option<Arc<Trial>>) -> Result<Self> {
        let mut columns: Vec<_> =
            collect_columns(&expr).iter().map(|it| it.name().to_owned()).collect();
        columns.sort_unstable();
        columns.dedup();
        let positions = columns.iter().map(|name| schema.index_of(name));
        let batch_schema = schema.project(&positions.collect::<Result<Vec<_>, _>>()?)?;
        Ok(Self { expr: reassign_expr_columns(expr, &batch_schema)?, columns, trial })
    }
}

impl HostPredicate for Callback {
    fn columns(&self) -> Vec<String> {
        self.columns.clone()
    }

    fn evaluate(&self, batch: &RecordBatch) -> Result<BooleanArray, ArrowError> {
        let rows = batch.num_rows();
        if self.trial.as_ref().is_some_and(|trial| !trial.is_worthwhile()) {
            return Ok(BooleanBuffer::new_set(rows).into());
        }
        let answers = self.expr.evaluate(batch)?.into_array(rows)?;
        // An expression of type Null is true of no row.
        let answers =
            answers.as_boolean_opt().cloned().unwrap_or_else(|| BooleanArray::new_null(rows));
        if let Some(trial) = &self.trial {
            trial.rows_seen.fetch_add(rows, Relaxed);
            trial.rows_kept.fetch_add(answers.true_count(), Relaxed);
        }
        Ok(answers)
    }
}
