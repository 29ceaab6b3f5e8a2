//! Folders that are tables with a log, such as Delta Lake's.
//!
//! Such a folder also holds files that the table has replaced, deleted or never committed. Reading
//! them all would give rows that the table does not have.

use crate::error::StoreError;

/// A table that a path gives away.
pub(crate) struct LoggedTable<'a> {
    /// The start of that path, up to the table's own folder.
    pub folder: &'a str,
    format: &'static str,
}

impl<'a> LoggedTable<'a> {
    /// The outermost table whose log is on the relative `path`.
    pub fn on(path: &'a str) -> Option<Self> {
        let mut start = 0;
        let mut names = path.split('/').peekable();
        while let Some(name) = names.next() {
            if let Some(format) = format_of(name, names.peek().unwrap_or(&"")) {
                return Some(Self { folder: path[..start].trim_end_matches('/'), format });
            }
            start += name.len() + 1;
        }
        None
    }

    pub fn refusal(&self) -> StoreError {
        let place = match self.folder {
            "" => "this is".to_owned(),
            folder => format!("{folder:?} in it is"),
        };
        StoreError::TableFormat { format: self.format, place }
    }
}

/// The format of the tables that have something called `name`, with `child` inside it.
fn format_of(name: &str, child: &str) -> Option<&'static str> {
    let is_write_id =
        |text: &str| text.len() >= 7 && text.bytes().take(7).all(|it| it.is_ascii_digit());
    let is_iceberg_metadata = child.trim_end_matches(".gz").ends_with(".metadata.json");
    Some(match name {
        "_delta_log" => "Delta Lake",
        "_spark_metadata" => "a Spark stream (see _spark_metadata)",
        "metadata" if is_iceberg_metadata => "Apache Iceberg",
        "snapshot" if child == "LATEST" || child == "EARLIEST" => "Apache Paimon",
        _ if name == ".hoodie" || name.starts_with(".hoodie_partition_metadata") => "Apache Hudi",
        _ if name.starts_with("ducklake-") && name.ends_with(".parquet") => "DuckLake",
        _ if name.strip_prefix("base_").is_some_and(is_write_id)
            && child.starts_with(['_', '0']) =>
        {
            "transactional Hive"
        }
        _ => return None,
    })
}

/// Fails if `folder`, which has no slash at its end, is a partition or the `data` folder of a table.
///
/// `names_in` gives some of the names in a folder, and none if there is no such folder.
pub(crate) fn check_enclosing(
    folder: &str,
    names_in: impl Fn(&str) -> Vec<String>,
) -> Result<(), StoreError> {
    let mut top = folder;
    while let Some((parent, name)) = top.rsplit_once('/')
        && name.contains('=')
    {
        top = parent;
    }
    let mut logs = Vec::new();
    if top != folder {
        logs.push((top, "_delta_log"));
        logs.push((top, "_spark_metadata"));
    }
    if let Some(table) = top.strip_suffix("/data") {
        logs.push((table, "metadata"));
    }
    for (table, log) in logs {
        let names = names_in(&format!("{table}/{log}"));
        if let Some(format) = names.iter().find_map(|name| format_of(log, name)) {
            return Err(StoreError::TableFormat { format, place: "this is part of".into() });
        }
    }
    Ok(())
}
