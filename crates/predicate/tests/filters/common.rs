//! Running a filter on one column, which is named `x`.

use std::sync::Arc;

use arrow_array::{Array, ArrayRef, RecordBatch};
use lamella_predicate::Filter;

pub fn batch(x: impl Array + 'static) -> RecordBatch {
    RecordBatch::try_from_iter([("x", Arc::new(x) as ArrayRef)]).unwrap()
}

pub fn kept(batch: &RecordBatch, filter: &Filter) -> Vec<usize> {
    filter.bind(&batch.schema()).unwrap().evaluate(batch).unwrap().set_indices().collect()
}

/// Each filter must also survive being printed, and being serialised.
#[track_caller]
pub fn assert_keeps(x: impl Array + 'static, cases: &[(&str, &[usize])]) {
    let batch = batch(x);
    for (sql, rows) in cases {
        let filter: Filter = sql.parse().unwrap();
        let sent = serde_json::from_str(&serde_json::to_string(&filter).unwrap()).unwrap();
        for filter in [filter.to_string().parse().unwrap(), sent, filter] {
            assert_eq!(kept(&batch, &filter), *rows, "{sql} as {filter}");
        }
    }
}

/// The message with which `sql` is refused for `batch`.
#[track_caller]
pub fn refusal(batch: &RecordBatch, sql: &str) -> String {
    let bound = sql.parse().and_then(|filter: Filter| filter.bind(&batch.schema()));
    bound.expect_err(sql).to_string()
}
