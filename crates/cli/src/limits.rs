//! How much a file may ask of the reader.

use lamella::OpenOptions;

use crate::arguments::size;

#[derive(Clone, clap::Args)]
pub struct Limits {
    /// Refuse a larger footer, such as 16MiB (the limit `footer_bytes`) [default: 1GiB]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    max_footer_bytes: Option<usize>,
    /// Refuse fields nested deeper (the limit `nesting_depth`) [default: 100]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_nesting_depth: Option<usize>,
    /// Refuse a larger page, stored or decompressed (the limit `page_bytes`) [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    max_page_bytes: Option<usize>,
    /// Refuse a larger row of one column, decoded (the limit `row_bytes`) [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    max_row_bytes: Option<usize>,
}

impl Limits {
    pub fn apply(&self, mut options: OpenOptions) -> OpenOptions {
        if let Some(bytes) = self.max_footer_bytes {
            options = options.footer_bytes(bytes);
        }
        if let Some(depth) = self.max_nesting_depth {
            options = options.nesting_depth(depth);
        }
        if let Some(bytes) = self.max_page_bytes {
            options = options.page_bytes(bytes);
        }
        if let Some(bytes) = self.max_row_bytes {
            options = options.row_bytes(bytes);
        }
        options
    }
}
