//! The Variant cases of apache/parquet-testing.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use lamella::variant::{self, Builder, Metadata, Variant};
use lamella::{ParquetFile, StringLayout};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::report::{Outcome, Report};

/// Checks the cases that `path` lists, if it is one of the two lists.
pub fn check(path: &Path, only: &str, report: &mut Report) -> Result<usize> {
    let mut outcomes = Vec::new();
    if path.ends_with("variant/data_dictionary.json") {
        let mut answers = answers(path)?;
        for entry in fs::read_dir(path.with_file_name(""))? {
            let file = entry?.path();
            if let Some(name) = file.file_name().and_then(|it| it.to_str()?.strip_suffix(".value"))
            {
                let outcome = encoded(&file, answers.remove(name));
                outcomes.push((
                    format!("variant/{name}"),
                    ("VariantEncoding.md", "values"),
                    outcome,
                ));
            }
        }
        ensure!(answers.is_empty(), "no Variant files for {:?}", answers.keys());
    } else if path.ends_with("shredded_variant/cases.json") {
        for case in serde_json::from_slice::<Vec<Case>>(&fs::read(path)?)? {
            let Some(name) = &case.parquet_file else { continue };
            let kind = if case.error_message.is_some() { "errors" } else { "values" };
            let outcome = case.check(&path.with_file_name(name));
            outcomes.push((
                format!("shredded_variant/{name}"),
                ("VariantShredding.md", kind),
                outcome,
            ));
        }
    }
    outcomes.retain(|(name, ..)| name.contains(only));
    let count = outcomes.len();
    for (name, (document, feature), outcome) in outcomes {
        report.add(&name, [(document, feature.into())], outcome.map(|()| Outcome::Passed));
    }
    Ok(count)
}

/// The published answers, with those that are written in another way than ISO 8601, or that a
/// double cannot hold, put in Lamella's words.
fn answers(path: &Path) -> Result<BTreeMap<String, Value>> {
    // The file ends its object with a comma.
    let text = fs::read_to_string(path)?;
    let text = format!("{}}}", text.trim_end().trim_end_matches(['}', ',', '\n']));
    let mut answers: BTreeMap<String, Value> = serde_json::from_str(&text)?;
    let reworded = [
        ("primitive_decimal16", "1.2345678912345678e+16".parse()?, "12345678912345678.90".parse()?),
        ("primitive_float", json!(1234567940.0), json!(1234568000.0)),
        ("primitive_time", json!("12:33:54:123456"), json!("12:33:54.123456")),
        (
            "primitive_timestamp",
            json!("2025-04-16 12:34:56.78-04:00"),
            json!("2025-04-16T16:34:56.780Z"),
        ),
        (
            "primitive_timestampntz",
            json!("2025-04-16 12:34:56.78"),
            json!("2025-04-16T12:34:56.780"),
        ),
        (
            "primitive_timestamp_nanos",
            json!("2024-11-07T12:33:54.123456789+00:00"),
            json!("2024-11-07T12:33:54.123456789Z"),
        ),
    ];
    for (name, published, ours) in reworded {
        ensure!(answers.insert(name.into(), ours) == Some(published), "{name} has a new answer");
    }
    Ok(answers)
}

/// A value must give its answer, if it has one, and be the same once built anew.
fn encoded(value: &Path, answer: Option<Value>) -> Result<()> {
    let metadata = fs::read(value.with_extension("metadata"))?;
    let value = fs::read(value)?;
    let found = Variant::new(&metadata, &value)?;
    let json: Value = serde_json::from_str(&found.to_json()?)?;
    ensure!(answer.as_ref().is_none_or(|answer| *answer == json), "{json}, not {answer:?}");
    let mut builder = Builder::default();
    let (metadata, value) = builder.build(|slot| slot.set(&found))?;
    ensure!(Variant::new(metadata, value)? == found, "it is another value once built anew");
    Ok(())
}

#[derive(Deserialize)]
struct Case {
    parquet_file: Option<String>,
    variant_file: Option<String>,
    variant_files: Option<Vec<Option<String>>>,
    error_message: Option<String>,
}

impl Case {
    fn check(&self, path: &Path) -> Result<()> {
        for layout in [StringLayout::View, StringLayout::Offsets, StringLayout::Dictionary] {
            self.check_as(path, layout).context(format!("as {layout:?}"))?;
        }
        Ok(())
    }

    fn check_as(&self, path: &Path, layout: StringLayout) -> Result<()> {
        let batches = ParquetFile::open(path)?.scan().columns(["var"]).strings(layout).collect()?;
        let [batch] = &batches[..] else { bail!("{} batches, not one", batches.len()) };
        ensure!(variant::is_variant(batch.schema_ref().field(0)), "it has no extension type");
        let column = match (variant::unshred(batch.column(0)), &self.error_message) {
            (Ok(column), None) => column,
            (Err(variant::Error::Conflict), Some(it)) if it.contains("conflicting") => {
                return Ok(());
            }
            (Err(variant::Error::NotAnObject), Some(it)) if it.contains("non-object") => {
                return Ok(());
            }
            (Err(variant::Error::TypedValue(_)), Some(it)) if it.contains("Unsupported") => {
                return Ok(());
            }
            (found, expected) => bail!("the error is {:?}, not {expected:?}", found.err()),
        };
        let rows = self.variant_files.clone().unwrap_or_else(|| vec![self.variant_file.clone()]);
        ensure!(rows.len() == column.len(), "{} rows, not {}", column.len(), rows.len());
        for (row, name) in rows.iter().enumerate() {
            let part = |index| column.column(index).as_binary::<i64>().value(row);
            let found = column.is_valid(row).then(|| Variant::new(part(0), part(1))).transpose()?;
            let joined =
                name.as_ref().map(|name| fs::read(path.with_file_name(name))).transpose()?;
            let expected = joined.as_deref().map(|joined| {
                Metadata::parse(joined)
                    .and_then(|(names, value)| Variant::with_metadata(names, value))
            });
            ensure!(
                found == expected.clone().transpose()?,
                "row {row} is {found:?}, not {expected:?}"
            );
        }
        Ok(())
    }
}
