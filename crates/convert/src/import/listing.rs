//! The local files that a folder or a glob stands for.

use std::io;
use std::path::{Component, Path, PathBuf};

use glob::{MatchOptions, Pattern};

use crate::format::Format;

/// The files at `path`, sorted. It may be a file, a folder or a glob, and finding none is an error.
///
/// Of the files under a folder, those are taken whose endings name `format`, or any format if that
/// is `None`. Hidden ones such as `_SUCCESS` are not, nor are notes in `.txt` files.
pub fn list(path: &Path, format: Option<Format>) -> io::Result<Vec<PathBuf>> {
    let text = path.to_string_lossy();
    let files = if path.is_dir() {
        let is_data = |file: &PathBuf| {
            // `glob` may spell the folder without its `./`, so names are counted from the end.
            let mut names = file.iter().rev().take(depth_of(file) - depth_of(path));
            let is_hidden = names.any(|name| name.to_string_lossy().starts_with('_'));
            let is_note = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"));
            let found = Format::of_input(file);
            !is_hidden && !is_note && found.is_some() && (format.is_none() || found == format)
        };
        let mut all = matches(&format!("{}/**/*", Pattern::escape(&text)))?;
        all.retain(is_data);
        all
    } else if !path.exists() && text.contains(['*', '?', '[']) {
        matches(&text)?
    } else {
        return Ok(vec![path.into()]);
    };
    if files.is_empty() {
        let cause = format!("{text}: there is no file of CSV, TSV, JSON Lines or Arrow");
        return Err(io::Error::new(io::ErrorKind::NotFound, cause));
    }
    Ok(files)
}

fn depth_of(path: &Path) -> usize {
    path.components().filter(|part| *part != Component::CurDir).count()
}

fn matches(pattern: &str) -> io::Result<Vec<PathBuf>> {
    // As in a shell, a wildcard does not match a leading dot.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = glob::glob_with(pattern, options).map_err(|error| {
        io::Error::new(io::ErrorKind::InvalidInput, format!("{pattern}: {error}"))
    })?;
    let mut files = found.collect::<Result<Vec<_>, _>>().map_err(io::Error::other)?;
    files.retain(|file| !file.is_dir());
    files.sort_unstable();
    Ok(files)
}
