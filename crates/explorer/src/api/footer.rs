//! The footer's tree, one level at a time.

use lamella_inspect::Inspector;
use lamella_inspect::model::ThriftNode;

use super::query::{Listing, Query, shorten};
use crate::error::{Error, Result};

/// The node at the query's path, with the children that are wanted.
pub(super) fn node(inspector: &Inspector, query: &Query) -> Result<ThriftNode> {
    let path: Result<Vec<_>, _> = query.path.split_terminator('.').map(str::parse).collect();
    let mut node = inspector.footer_tree(&path.map_err(|_| Error::Missing("path"))?, 1)?;
    node.children = Listing::of(node.children, query).items;
    shorten(&mut node.value);
    for child in &mut node.children {
        shorten(&mut child.value);
    }
    Ok(node)
}

/// The path to the innermost node that holds the byte `at` of the file.
pub(super) fn path_to(inspector: &Inspector, at: u64) -> Result<Vec<usize>> {
    let mut path = Vec::new();
    loop {
        let children = inspector.footer_tree(&path, 1)?.children;
        let Some(position) = children.iter().position(|child| child.bytes.contains(&at)) else {
            return Ok(path);
        };
        path.push(position);
        if children[position].len == 0 {
            return Ok(path);
        }
    }
}
