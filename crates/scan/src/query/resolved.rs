use lamella_file_metadata::Footer;

use super::bound_filter::BoundFilter;
use super::output::Output;
use crate::error::{Error, Result};
use crate::file::FileInfo;
use crate::options::ScanOptions;
use crate::report::Pruner;

/// What a scan asks of one file, with every name resolved. It is the same for all row groups.
pub(crate) struct Query {
    pub(crate) file: FileInfo,
    pub(crate) options: ScanOptions,
    pub(crate) output: Output,
    pub(crate) filter: BoundFilter,
}

impl Query {
    pub(crate) fn new(file: FileInfo, mut options: ScanOptions) -> Result<Self> {
        if file.is_encrypted() {
            // Decrypted pages must not be left where another scan could be lent them.
            options.pool = options.pool.confidential();
        }
        let output = Output::new(&file, &options)?;
        let filter = BoundFilter::new(&file, &options, &output)?;
        Ok(Self { file, options, output, filter })
    }

    pub(crate) fn footer(&self) -> &Footer {
        self.file.footer()
    }

    /// All the rows of `row_group`, wanted or not.
    pub(crate) fn rows_in(&self, row_group: usize) -> u64 {
        self.footer().row_groups()[row_group].num_rows
    }

    pub(crate) fn uses(&self, pruner: Pruner) -> bool {
        self.options.pruners.contains(&pruner)
    }

    pub(crate) fn column_error(&self, error: lamella_column_reader::Error) -> Error {
        Error::of_column(error, self.footer().schema())
    }
}
