//! Who wrote a file, and what that writer is known to get wrong.

const PARQUET_MR: &str = "parquet-mr";

/// `created_by`, taken apart. Its usual form is `parquet-mr version 1.8.0 (build 0fda28a)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Writer {
    application: String,
    version: Option<[u32; 3]>,
    /// Something like `-SNAPSHOT` or `rc3` follows the numbers.
    is_prerelease: bool,
}

impl Writer {
    /// Makes what it can of any text.
    pub fn parse(created_by: &str) -> Self {
        let (application, version) = match created_by.split_once(" version ") {
            Some((application, version)) => (without_remark(application), without_remark(version)),
            None => {
                let text = without_remark(created_by);
                let is_numbered = |last: &str| last.starts_with(|c: char| c.is_ascii_digit());
                text.rsplit_once(' ').filter(|(_, last)| is_numbered(last)).unwrap_or((text, ""))
            }
        };
        let version = version.trim_start_matches('v');
        let suffix = version.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let mut numbers =
            version[..version.len() - suffix.len()].split('.').map(|n| n.parse().ok());
        let mut next = || numbers.next().flatten();
        Self {
            application: application.into(),
            version: next().map(|major| [major, next().unwrap_or(0), next().unwrap_or(0)]),
            is_prerelease: !suffix.is_empty(),
        }
    }

    /// The whole name before the version; empty if the file does not say. Compare all of it:
    /// Photon's and Trino's both begin with `parquet-mr`.
    pub fn application(&self) -> &str {
        &self.application
    }

    /// Major, minor and patch.
    pub fn version(&self) -> Option<[u32; 3]> {
        self.version
    }

    /// Whether this is `application` from before the release `fixed`. No version counts as the
    /// oldest.
    pub fn is_before(&self, application: &str, fixed: [u32; 3]) -> bool {
        self.application == application
            && self.version.is_none_or(|v| v < fixed || (v == fixed && self.is_prerelease))
    }

    /// Whether this is parquet-mr from before `fixed`, or may be: early builds left no name.
    pub fn may_be_parquet_mr_before(&self, fixed: [u32; 3]) -> bool {
        self.application.is_empty() || self.is_before(PARQUET_MR, fixed)
    }

    /// `total_compressed_size` may leave out the dictionary page's header, so that the last page
    /// overruns the chunk's stated range.
    pub fn understates_chunk_size(&self) -> bool {
        self.may_be_parquet_mr_before([1, 2, 9])
    }

    /// Version 2 pages are compressed even where `is_compressed` says they are not.
    pub fn compresses_every_v2_page(&self) -> bool {
        self.is_before("parquet-cpp", [2, 0, 0])
    }

    /// A `DELTA_BYTE_ARRAY` page's first value may take its prefix from the page before.
    pub fn carries_delta_prefix_across_pages(&self) -> bool {
        self.may_be_parquet_mr_before([1, 8, 0])
    }

    /// A page's CRC of 0 means that there is none.
    pub fn writes_zero_crc(&self) -> bool {
        self.application == "Parquet.jl"
    }

    /// A `PLAIN` 8-bit integer may take one byte, not an `INT32`. Parquet.Net had this name at 1.4.
    pub fn stores_bare_bytes(&self) -> bool {
        self.application == "parquet-dotnet"
    }
}

/// Drops `(build 0fda28a)`, `(python)` and the like.
fn without_remark(text: &str) -> &str {
    text.split_once('(').map_or(text, |(before, _)| before).trim()
}
