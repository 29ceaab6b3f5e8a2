//! Keys that `object_store` has no path for.
//!
//! A key in S3 or Google Cloud Storage is any text, such as `a//b` or the folder marker `a/`. A
//! [`Path`] has no empty name in it, and a listing that meets one fails. So such names carry a mark
//! while they are inside `object_store`, and lose it on the way to the server.

use std::io;

use object_store::path::Path;

use crate::error::invalid;

/// Unicode sets this character aside for a program's internal use.
const MARK: &str = "\u{FDD0}";
const MARK_IN_URL: &str = "%EF%B7%90";

/// The path that stands for `key`.
pub(super) fn to_path(key: &str) -> io::Result<Path> {
    if key.is_empty() {
        return Ok(Path::default());
    }
    // A URL cannot hold such a name: it would mean another object.
    if key.split('/').any(|name| name == "." || name == "..") {
        return Err(invalid("a key cannot have . or .. as a part"));
    }
    Path::parse(marked(key)).map_err(|_| invalid("a key cannot have a control character"))
}

/// The key that `path` stands for.
pub(super) fn to_key(path: &Path) -> String {
    path.as_ref().replace(MARK, "")
}

/// The URL to send in place of `url`, if that has a mark.
pub(super) fn unmarked_url(url: &str) -> Option<String> {
    url.contains(MARK_IN_URL).then(|| url.replace(MARK_IN_URL, ""))
}

/// A listing in S3's XML, with its keys marked.
pub(super) fn marked_listing(xml: &str) -> String {
    let mut listing = String::with_capacity(xml.len());
    let mut rest = xml;
    while let Some((before, element)) = rest.split_once("<Key>")
        && let Some((key, after)) = element.split_once("</Key>")
    {
        listing.extend([before, "<Key>", &marked(key), "</Key>"]);
        rest = after;
    }
    listing + rest
}

fn marked(key: &str) -> String {
    let names = key.split('/').map(|name| match name {
        "" | "." | ".." => format!("{MARK}{name}"),
        _ => name.to_owned(),
    });
    names.collect::<Vec<_>>().join("/")
}
