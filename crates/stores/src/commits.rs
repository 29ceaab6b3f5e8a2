//! The commit markers that Databricks leaves beside plain Parquet files.
//!
//! A job with the id 12 writes `_started_12`, then files with `-tid-12-` in their names, and then
//! `_committed_12`. That is JSON with the names of the files that the job has added and removed.
//! Removed files, and those of a job that failed, stay in the folder until it is vacuumed.

use std::collections::{HashMap, HashSet};
use std::io;

const STARTED: &str = "_started_";
const COMMITTED: &str = "_committed_";

/// The markers that a listing has met. Paths are relative to the listed folder.
#[derive(Default)]
pub(crate) struct CommitMarkers(HashSet<String>);

impl CommitMarkers {
    pub fn add(&mut self, path: &str) {
        self.0.insert(path.to_owned());
    }

    /// Those of `files` that have been removed, or were never committed. `read` gives a marker's
    /// text, and is asked only where a folder has the files of several jobs.
    pub fn dead_files<'a>(
        &self,
        files: impl Iterator<Item = &'a str>,
        read: impl Fn(&str) -> io::Result<String>,
    ) -> io::Result<HashSet<String>> {
        let mut dead = HashSet::new();
        if self.0.is_empty() {
            return Ok(dead);
        }
        let mut jobs_by_folder = HashMap::<_, HashSet<_>>::new();
        for file in files {
            let (folder, name) = split_off_name(file);
            let job = job_of(name);
            jobs_by_folder.entry(folder).or_default().insert(job);
            let has =
                |marker| job.is_some_and(|job| self.0.contains(&format!("{folder}{marker}{job}")));
            if has(STARTED) && !has(COMMITTED) {
                dead.insert(file.to_owned());
            }
        }
        for marker in &self.0 {
            let (folder, name) = split_off_name(marker);
            let Some(job) = name.strip_prefix(COMMITTED) else { continue };
            let mut jobs = jobs_by_folder.get(folder).into_iter().flatten();
            if jobs.any(|other| *other != Some(job)) {
                // A name without a job's id may since have been given to another file.
                let text = read(marker)?;
                let removed = removed_by(&text).filter(|name| job_of(name).is_some());
                dead.extend(removed.map(|name| format!("{folder}{name}")));
            }
        }
        Ok(dead)
    }
}

pub(crate) fn is_marker(name: &str) -> bool {
    name.starts_with(STARTED) || name.starts_with(COMMITTED)
}

/// The folders of `path`, with the slash after them, and its last name.
fn split_off_name(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// The id of the job that wrote the file called `name`.
fn job_of(name: &str) -> Option<&str> {
    name.split_once("-tid-")?.1.split('-').next()
}

/// The names in the list `removed` of a marker. Spark's file names need no escapes in JSON.
fn removed_by(marker: &str) -> impl Iterator<Item = &str> {
    let list = marker.split_once("\"removed\"").and_then(|(_, rest)| rest.split(']').next());
    list.unwrap_or_default().split('"').skip(1).step_by(2)
}
