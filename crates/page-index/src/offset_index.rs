//! Where each data page lies.

use std::ops::Range;

use crate::Error;

lamella_thrift_compact::thrift_struct! {
    /// One data page's place in the file and in its row group.
    #[derive(Copy, Eq)]
    pub struct PageLocation {
        /// Where the page's header starts.
        1: required offset: i64,
        /// The header included.
        2: required compressed_page_size: i32,
        /// Counted within the row group.
        3: required first_row_index: i64,
    }

    /// The data pages of a column chunk. The dictionary page is not among them.
    #[derive(Default, Eq)]
    pub struct OffsetIndex {
        1: required page_locations: Vec<PageLocation>,
        /// For each page of byte arrays, the sum of their lengths.
        2: optional unencoded_byte_array_data_bytes: Vec<i64>,
    }
}

/// A data page whose place has been checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Page {
    /// Its header and body in the file.
    pub bytes: Range<u64>,
    /// Its rows in the row group.
    pub rows: Range<u64>,
}

impl OffsetIndex {
    /// The pages, if they follow one another to the end of `chunk` and share out its `rows`.
    /// Whatever comes before the first is the dictionary.
    pub fn pages(&self, chunk: Range<u64>, rows: u64) -> Result<Vec<Page>, Error> {
        let mut pages = Vec::with_capacity(self.page_locations.len());
        // Each page ends where the next one starts, so they are checked from the last to the first.
        let mut end = chunk.end;
        let mut end_row = rows;
        for (page, location) in self.page_locations.iter().enumerate().rev() {
            // A negative number turns into one that is out of range.
            let start = location.offset as u64;
            let first_row = location.first_row_index as u64;
            if !(chunk.start..end).contains(&start)
                || end - start != location.compressed_page_size as u64
            {
                return Err(Error::Bytes { page });
            }
            if first_row >= end_row {
                return Err(Error::Rows { page });
            }
            pages.push(Page { bytes: start..end, rows: first_row..end_row });
            end = start;
            end_row = first_row;
        }
        pages.reverse();
        if end_row == 0 { Ok(pages) } else { Err(Error::Rows { page: 0 }) }
    }
}
