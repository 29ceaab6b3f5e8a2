//! Filtered reads, which go by statistics, Bloom filters, dictionaries and page indexes.

#![no_main]

use arrow_schema::DataType;
use lamella::predicate::Literal;
use lamella::{Pruner, col};
use lamella_fuzz::{MOST_ROWS, choices, drain, open};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(file) = open(bytes) else { return };
    let Ok(schema) = file.arrow_schema() else { return };
    let choice = choices(bytes);
    let Some(field) = schema.fields().get(choice % schema.fields().len().max(1)) else { return };
    let literal: Literal = match field.data_type() {
        DataType::Boolean => true.into(),
        DataType::Date32 | DataType::Date64 | DataType::Timestamp(..) => "2001-02-03".into(),
        DataType::Time32(_) | DataType::Time64(_) => "12:00:00".into(),
        numeric if numeric.is_numeric() => ((choice >> 8) % 8).into(),
        _ => "a".into(),
    };
    let column = || col(field.name());
    let filter = match (choice >> 16) % 5 {
        _ if field.data_type().is_nested() => column().is_not_null(),
        0 => column().eq(literal),
        1 => column().gt(literal),
        2 => column().lt(literal).or(column().is_null()),
        3 if field.data_type().is_string() => column().like("%a_%"),
        _ => column().is_not_null().and(!column().is_in([literal])),
    };
    let scan = file.scan().row_ranges(Some(0..MOST_ROWS)).filter(filter).row_numbers("#");
    // A column that is not returned is tested without being decoded.
    let scan = if (choice >> 32).is_multiple_of(2) { scan.leaves([]) } else { scan };
    // Statistics would end most runs before the other pruners had their turn.
    drain(scan.pruners(Pruner::ALL.into_iter().skip((choice >> 24) % 2)));
});
