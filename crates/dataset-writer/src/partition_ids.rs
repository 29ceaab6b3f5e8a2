//! Which partition each row belongs to. Partitions are numbered as they are first met.

use std::collections::HashMap;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_row::{RowConverter, SortField};
use arrow_schema::{DataType, FieldRef};
use foldhash::fast::RandomState;
use lamella_dataset::{partition_folder, partition_value};

use crate::error::Result;

pub(crate) struct PartitionIds {
    /// The partition columns, the outermost first.
    keys: Vec<FieldRef>,
    has_bare_folders: bool,
    /// The layouts in which the keys came last.
    layouts: Vec<DataType>,
    /// By the bytes that the row format gives the keys in those layouts.
    by_bytes: HashMap<Box<[u8]>, u32, RandomState>,
    /// Different bytes can spell one folder, as two NaNs do.
    by_folders: HashMap<String, u32>,
    /// The folders of the partitions that have been met since the caller last took them.
    pub new_folders: Vec<String>,
}

impl PartitionIds {
    pub fn new(keys: Vec<FieldRef>, has_bare_folders: bool) -> Self {
        Self {
            keys,
            has_bare_folders,
            layouts: Vec::new(),
            by_bytes: HashMap::default(),
            by_folders: HashMap::new(),
            new_folders: Vec::new(),
        }
    }

    /// The partition of each row of `keys`, which has just the partition columns.
    pub fn of_rows(&mut self, keys: &RecordBatch) -> Result<Vec<u32>> {
        let columns = keys.columns();
        if columns.is_empty() {
            return Ok(vec![self.of_folders(String::new()); keys.num_rows()]);
        }
        let layouts: Vec<_> = columns.iter().map(|array| array.data_type().clone()).collect();
        if layouts != self.layouts {
            self.by_bytes.clear();
            self.layouts = layouts;
        }
        let converter =
            RowConverter::new(self.layouts.iter().cloned().map(SortField::new).collect())?;
        let rows = converter.convert_columns(columns)?;

        let mut ids = Vec::with_capacity(rows.num_rows());
        for (number, row) in rows.iter().enumerate() {
            ids.push(match self.by_bytes.get(row.data()) {
                Some(&id) => id,
                None => {
                    let id = self.of_folders(self.folders(columns, number)?);
                    self.by_bytes.insert(row.data().into(), id);
                    id
                }
            });
        }
        Ok(ids)
    }

    fn of_folders(&mut self, folders: String) -> u32 {
        let next = self.by_folders.len() as u32;
        *self.by_folders.entry(folders).or_insert_with_key(|folders| {
            self.new_folders.push(folders.clone());
            next
        })
    }

    /// The folders of the row numbered `row`, with a slash after each.
    fn folders(&self, columns: &[ArrayRef], row: usize) -> Result<String> {
        let name = if self.has_bare_folders { partition_value } else { partition_folder };
        let mut folders = String::new();
        for (key, values) in self.keys.iter().zip(columns) {
            folders += &name(key, values, row)?;
            folders.push('/');
        }
        Ok(folders)
    }
}
