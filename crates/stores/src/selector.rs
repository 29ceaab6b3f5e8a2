//! Which of the paths under a folder are read.

use glob::{MatchOptions, Pattern};

use crate::commits::is_marker;
use crate::error::StoreError;
use crate::table_log::LoggedTable;

/// The endings of what jobs and people leave beside their data. Any other file must be Parquet,
/// since Hive and Trino use no ending and a damaged file must not go unnoticed.
const OTHER_EXTENSIONS: &str = "avsc crc csv db html ini inprogress ipynb json jsonl lock log md md5 \
    metadata pdf png py sh sha256 sql tmp toml tsv txt xml yaml yml";
const OTHER_NAMES: &str = "license manifest readme success";

/// Only `**` crosses a slash.
const LEVEL_BY_LEVEL: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// Chooses all the data under a folder, or the data at or under the matches of a glob.
///
/// Paths are relative to the folder, with slashes between their names.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileSelector {
    /// The glob's first level, its first two levels, and so on up to the whole of it.
    glob_starts: Vec<Pattern>,
    /// The glob's levels that ask for hidden names, such as `_*`.
    hidden_levels: Vec<Pattern>,
    /// How hidden names start, if not with a dot or an underscore.
    pub hidden_prefixes: Option<Vec<String>>,
}

impl FileSelector {
    /// The same rules, for the matches of `glob`. An empty glob matches the folder itself.
    pub fn matching(&self, glob: &str) -> Result<Self, StoreError> {
        let compile = |text: &str| Pattern::new(text).map_err(|error| StoreError::Glob(error.msg));
        let levels: Vec<_> = glob.split('/').filter(|level| !level.is_empty()).collect();
        let mut selector = self.clone();
        for (depth, level) in levels.iter().enumerate() {
            selector.glob_starts.push(compile(&levels[..=depth].join("/"))?);
            if self.is_hidden(level, true) {
                selector.hidden_levels.push(compile(level)?);
            }
        }
        Ok(selector)
    }

    /// Whether the file at `path` is read.
    pub fn takes(&self, path: &str) -> bool {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.is_visible_folder(folder)
            && self.is_visible(name, true)
            && !is_other_file(name)
            && self.is_within_match(path)
    }

    /// Whether a file that is read could lie under `folder`.
    pub fn enters(&self, folder: &str) -> bool {
        let leads_to_match = |start: &Pattern| start.matches_with(folder, LEVEL_BY_LEVEL);
        self.is_visible_folder(folder)
            && (self.is_within_match(folder) || self.glob_starts.iter().any(leads_to_match))
    }

    /// Fails if `path` belongs to the log of a table whose whole folder would be read. A glob that
    /// picks the files themselves is taken at its word.
    pub fn check_for_log(&self, path: &str) -> Result<(), StoreError> {
        match LoggedTable::on(path) {
            Some(table) if self.is_read_whole(table.folder) => Err(table.refusal()),
            _ => Ok(()),
        }
    }

    /// Whether `path` is a [commit marker](crate::commits) in a folder that would be read whole.
    pub fn heeds_marker(&self, path: &str) -> bool {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        is_marker(name) && self.is_read_whole(folder)
    }

    fn is_read_whole(&self, folder: &str) -> bool {
        self.is_visible_folder(folder) && self.is_within_match(folder)
    }

    /// Whether the glob matches `path`, or one of the folders that it is in.
    fn is_within_match(&self, path: &str) -> bool {
        let Some(glob) = self.glob_starts.last() else {
            return true;
        };
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|start| glob.matches_with(start, LEVEL_BY_LEVEL))
    }

    fn is_visible_folder(&self, path: &str) -> bool {
        path.split('/').all(|name| self.is_visible(name, false))
    }

    fn is_visible(&self, name: &str, is_file: bool) -> bool {
        !self.is_hidden(name, is_file) || self.hidden_levels.iter().any(|level| level.matches(name))
    }

    /// `_SUCCESS`, `_temporary` and `.DS_Store` are hidden, but not the partition `_day=1`.
    fn is_hidden(&self, name: &str, is_file: bool) -> bool {
        if let Some(prefixes) = &self.hidden_prefixes {
            return prefixes.iter().any(|prefix| name.starts_with(prefix));
        }
        let is_partition = !is_file && name.contains('=');
        name.starts_with('.') || name.starts_with('_') && !is_partition
    }
}

pub(crate) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

fn is_other_file(name: &str) -> bool {
    let is_among = |list: &str, text: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(text));
    match name.rsplit_once('.') {
        // Hadoop marks a folder in an object store so.
        _ if name.ends_with("$folder$") => true,
        Some((_, extension)) => is_among(OTHER_EXTENSIONS, extension),
        None => is_among(OTHER_NAMES, name),
    }
}
