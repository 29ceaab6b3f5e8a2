//! The unit of INT96 timestamps, where nothing but their values can tell it.
//!
//! INT96 holds nanoseconds for millions of years, and Arrow's 64 bits hold them for only 584. A
//! column with a date such as 9999-12-31 needs a coarser unit.

use lamella_arrow_mapping::Int96Units;
use lamella_column_reader::{Input, Int96Range, Workspace};

use super::info::FileInfo;
use crate::error::{Error, Result};
use crate::lock::lock;

impl FileInfo {
    /// The units that have been found so far, by leaf column.
    pub(crate) fn int96_units(&self) -> Int96Units {
        let found = lock(&self.0.int96_units);
        found.iter().filter_map(|(&column, &unit)| Some((column, unit?))).collect()
    }

    /// Reads the values of an INT96 `column` to find its unit, unless that has been done before.
    pub(crate) fn find_int96_unit(&self, column: usize, input: &mut Input) -> Result<()> {
        if lock(&self.0.int96_units).contains_key(&column) {
            return Ok(());
        }
        let schema = self.footer().schema();
        let mut range = Int96Range::default();
        let mut workspace = Workspace::default();
        for (number, group) in self.footer().row_groups().iter().enumerate() {
            if group.num_rows == 0 {
                continue;
            }
            let chunk = self.chunk(number, column)?;
            let added = range.add_chunk(chunk, schema.column(column), input, &mut workspace);
            added.map_err(|error| self.locate(Error::of_column(error, schema), number))?;
        }
        lock(&self.0.int96_units).insert(column, range.unit());
        Ok(())
    }
}
