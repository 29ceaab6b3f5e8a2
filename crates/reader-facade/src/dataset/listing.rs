//! From a path, a folder or a glob to files.

use std::io;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use glob::Pattern;
use walkdir::WalkDir;

use super::DatasetError;
use super::location::{Location, Opened, Opener, Version};
use crate::{ParquetFile, Result};

/// What jobs and people leave beside their data. Any other file must be Parquet, whatever it is
/// called, since Hive and Trino use no extension and a damaged file must not go unnoticed.
const OTHER_EXTENSIONS: &[&str] = &[
    "avsc",
    "crc",
    "csv",
    "db",
    "html",
    "ini",
    "inprogress",
    "ipynb",
    "json",
    "jsonl",
    "lock",
    "log",
    "md",
    "md5",
    "metadata",
    "pdf",
    "png",
    "py",
    "sh",
    "sha256",
    "sql",
    "tmp",
    "toml",
    "tsv",
    "txt",
    "xml",
    "yaml",
    "yml",
];
const OTHER_NAMES: &[&str] = &["license", "manifest", "readme", "success"];

/// A file of a dataset.
#[derive(Debug)]
pub(crate) struct Entry {
    pub(crate) location: Location,
    /// The folders between the input and the file, joined by slashes.
    pub(crate) folders: String,
    pub(crate) opened: Option<Opened>,
}

impl Entry {
    pub(crate) fn new(location: Location, relative: &str) -> Self {
        let folders = relative.rsplit_once('/').unwrap_or_default().0.to_owned();
        Self { location, folders, opened: None }
    }

    pub(super) fn given(file: ParquetFile) -> Self {
        let name = file.source().name().unwrap_or("a file in memory").to_owned();
        let opened = Some(Opened { file, version: Version::default(), holds_descriptor: false });
        Self { opened, ..Self::new(Location::Given(name), "") }
    }

    pub(super) fn open(&self, opener: &Opener) -> Result<Opened> {
        self.opened.clone().map_or_else(|| opener.open(&self.location), Ok)
    }
}

/// The files of `input`, sorted by path. One that had to be opened stays open if it is `alone`.
#[cfg_attr(not(feature = "remote"), expect(unused_variables))]
pub(super) fn list(input: &Location, opener: &Opener, alone: bool) -> Result<Vec<Entry>> {
    let entries = match input {
        Location::Path(path) => list_path(path),
        #[cfg(feature = "remote")]
        Location::Url(url) => opener.stores.list(url, &opener.files, alone),
        _ => Ok(Vec::new()),
    };
    match entries {
        Ok(entries) if entries.is_empty() => Err(input.blame(DatasetError::NoFiles)),
        entries => entries.map_err(|error| input.blame(error)),
    }
}

fn list_path(path: &Path) -> Result<Vec<Entry>> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => walk(path, &Wanted::default()),
        Ok(_) => Ok(vec![Entry::new(Location::Path(path.into()), "")]),
        Err(error) if !path.to_str().is_some_and(has_wildcard) => Err(error.into()),
        Err(_) => {
            // A folder that exists is taken by its name, even if that has brackets in it.
            let is_literal = |base: &&Path| base.is_dir() || !has_wildcard(&base.to_string_lossy());
            let base = path.ancestors().find(is_literal).unwrap_or(Path::new(""));
            walk(base, &Wanted::matching(&relative(path, base))?)
        }
    }
}

fn walk(base: &Path, wanted: &Wanted) -> Result<Vec<Entry>> {
    let root = if base.as_os_str().is_empty() { Path::new(".") } else { base };
    let mut found = Vec::new();
    let mut walker = WalkDir::new(root).follow_links(true).min_depth(1).into_iter();
    while let Some(item) = walker.next() {
        let item = match item {
            Ok(item) => item,
            Err(error) => {
                let path = PathBuf::from(error.path().unwrap_or(root));
                let name = relative(&path, root);
                // A broken link or a closed folder matters only if it would have been read.
                if error.depth() == 0 || wanted.takes(&name)? {
                    let error = error.into_io_error();
                    let error = error.unwrap_or_else(|| io::Error::other("the links form a loop"));
                    return Err(Location::Path(path).blame(error));
                }
                continue;
            }
        };
        let name = relative(item.path(), root);
        if item.file_type().is_dir() {
            if !wanted.enters(&name)? {
                walker.skip_current_dir();
            }
        } else if item.file_type().is_file() && wanted.takes(&name)? {
            found.push((name, base.join(item.path().strip_prefix(root).unwrap_or(item.path()))));
        }
    }
    found.sort_unstable();
    Ok(found.into_iter().map(|(name, path)| Entry::new(Location::Path(path), &name)).collect())
}

fn relative(path: &Path, base: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

pub(crate) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Which paths under a folder are read: all its data, or the data at or under a glob's matches.
#[derive(Default)]
pub(crate) struct Wanted {
    /// One for each level. `None` is `**`.
    levels: Vec<Option<Pattern>>,
}

impl Wanted {
    pub(crate) fn matching(glob: &str) -> Result<Self> {
        let levels = glob.split('/').filter(|level| !level.is_empty()).map(|level| {
            let pattern = (level != "**").then(|| Pattern::new(level)).transpose();
            pattern.map_err(|error| DatasetError::Glob(error.msg))
        });
        Ok(Self { levels: levels.collect::<Result<_, _>>()? })
    }

    /// Whether the file at the relative `path` is read.
    pub(crate) fn takes(&self, path: &str) -> Result<bool> {
        Ok(self.follow(path, true)?.last() == Some(&self.levels.len()))
    }

    fn enters(&self, folder: &str) -> Result<bool> {
        Ok(!self.follow(folder, false)?.is_empty())
    }

    /// How many levels of the glob may have been used up at the end of `path`, in rising order.
    fn follow(&self, path: &str, is_file: bool) -> Result<Vec<usize>> {
        let mut states = self.past_stars(vec![0]);
        let mut names = path.split('/').peekable();
        while let Some(name) = names.next() {
            if self.levels.is_empty() && !states.is_empty() && name == "_delta_log" {
                return Err(DatasetError::TableFormat("Delta Lake").into());
            }
            let is_file = is_file && names.peek().is_none();
            if self.levels.is_empty() && !states.is_empty() && is_iceberg_log(path) {
                return Err(DatasetError::TableFormat("Apache Iceberg").into());
            }
            let is_data = is_data(name, is_file);
            let step = |&state: &usize| match self.levels.get(state) {
                None | Some(None) => is_data.then_some(state),
                Some(Some(pattern)) => {
                    let spells_out =
                        !is_hidden(name, is_file) || pattern.as_str().starts_with(['_', '.']);
                    let is_meant = spells_out && !(is_file && is_other_file(name));
                    (is_meant && pattern.matches(name)).then_some(state + 1)
                }
            };
            states = self.past_stars(states.iter().filter_map(step).collect());
        }
        Ok(states)
    }

    /// `**` may stand for no folder at all.
    fn past_stars(&self, mut states: Vec<usize>) -> Vec<usize> {
        for (state, level) in self.levels.iter().enumerate() {
            if level.is_none() && states.contains(&state) {
                states.push(state + 1);
            }
        }
        states.sort_unstable();
        states.dedup();
        states
    }
}

fn is_iceberg_log(path: &str) -> bool {
    path.starts_with("metadata/") && path.ends_with(".metadata.json")
}

fn is_data(name: &str, is_file: bool) -> bool {
    !(is_hidden(name, is_file) || is_file && is_other_file(name))
}

/// `_SUCCESS`, `_temporary` and `.DS_Store` are, but not the partition `_day=1`.
fn is_hidden(name: &str, is_file: bool) -> bool {
    name.starts_with('.') || name.starts_with('_') && (is_file || !name.contains('='))
}

fn is_other_file(name: &str) -> bool {
    let is_among = |list: &[&str], text: &str| list.iter().any(|it| it.eq_ignore_ascii_case(text));
    match name.rsplit_once('.') {
        _ if name.ends_with("$folder$") => true,
        Some((_, extension)) => is_among(OTHER_EXTENSIONS, extension),
        None => is_among(OTHER_NAMES, name),
    }
}
