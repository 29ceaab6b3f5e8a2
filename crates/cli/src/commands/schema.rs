use std::process::ExitCode;

use anyhow::Result;
use arrow_schema::{DataType, Field};
use lamella::Dataset;
use lamella_inspect::Inspector;
use lamella_table_tools::type_name;
use serde_json::{Value, json};

use crate::input::Input;
use crate::inspection::Report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lamella schema trips.parquet
  lamella schema trips/ --json")]
pub struct Args {
    /// Print the Arrow type that each column is read as
    #[arg(long)]
    arrow: bool,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let dataset = args.input.dataset()?;
    let mut out = Report::new();
    if args.json {
        out.json(&schema_json(&dataset)?)?;
    } else if args.arrow || !dataset.is_one_file() {
        for field in dataset.scan().schema()?.fields() {
            let required = if field.is_nullable() { "" } else { "non-null " };
            out.line(format_args!("{}: {required}{}", field.name(), field.data_type()))?;
        }
    } else {
        for file in dataset.files() {
            for line in file?.footer().schema().to_string().trim_end().split('\n') {
                out.line(line)?;
            }
        }
    }
    out.finish()?;
    Ok(ExitCode::SUCCESS)
}

/// The table's columns and, if it is one file, that file's own schema.
fn schema_json(dataset: &Dataset) -> Result<Value> {
    let schema = dataset.scan().schema()?;
    let columns: Vec<_> = schema.fields().iter().map(|field| field_json(field)).collect();
    let only_file = dataset.is_one_file().then(|| dataset.files().next()).flatten().transpose()?;
    Ok(
        json!({ "columns": columns, "parquet": only_file.map(|file| Inspector::new(file).schema()) }),
    )
}

fn field_json(field: &Field) -> Value {
    use DataType::*;

    let inner = match field.data_type() {
        Struct(members) => &members[..],
        List(inner)
        | LargeList(inner)
        | ListView(inner)
        | LargeListView(inner)
        | FixedSizeList(inner, _)
        | Map(inner, _) => std::slice::from_ref(inner),
        _ => &[],
    };
    json!({
        "name": field.name(),
        "type": type_name(field),
        "arrow_type": field.data_type().to_string(),
        "nullable": field.is_nullable(),
        "fields": inner.iter().map(|field| field_json(field)).collect::<Vec<_>>(),
    })
}
