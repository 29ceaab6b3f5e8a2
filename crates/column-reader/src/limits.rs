use crate::ErrorKind;

/// The most that a file may ask a reader to hold at once.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Limits {
    /// One page, stored or decompressed. The default is the format's own bound, 2 GiB.
    pub page_bytes: usize,
    /// One row of one column, decoded, and the fixed-size parts of a whole row. The default is 2 GiB.
    pub row_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { page_bytes: 1 << 31, row_bytes: 1 << 31 }
    }
}

impl Limits {
    pub(crate) fn check_page(&self, bytes: usize) -> Result<(), ErrorKind> {
        check("page_bytes", self.page_bytes, bytes)
    }

    /// Fails if a row of `bytes` is too large.
    #[inline]
    pub fn check_row(&self, bytes: usize) -> Result<(), ErrorKind> {
        check("row_bytes", self.row_bytes, bytes)
    }
}

fn check(name: &'static str, limit: usize, found: usize) -> Result<(), ErrorKind> {
    if found > limit { Err(ErrorKind::Limit { name, limit, found }) } else { Ok(()) }
}
