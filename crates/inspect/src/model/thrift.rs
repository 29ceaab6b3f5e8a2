//! The footer or a page header, field by field.

use std::ops::Range;

use lamella_file_metadata::FileMetaData;
use lamella_thrift_compact::{Node, Value, describe_part};
use serde::Serialize;

use crate::column::text_or_hex;
use crate::{Error, Inspector, Result};

/// A Thrift value and where it lies.
#[derive(Clone, Debug, Serialize)]
pub struct ThriftNode {
    /// The name of a field, `field 17` for one that is unknown, or `[3]` for an element.
    pub name: String,
    /// Its value, or what kind of struct or list it is. Bytes that are not text are in hexadecimal.
    pub value: String,
    /// Its bytes, a field's header included.
    pub bytes: Range<u64>,
    /// The byte of the file that it points at, if it is an offset.
    pub link: Option<u64>,
    /// How many fields or elements it has.
    pub len: usize,
    /// Those of them that were asked for.
    pub children: Vec<ThriftNode>,
}

impl Inspector {
    /// The node of the footer that `path` leads to, by the position of a child at each step, with
    /// `depth` levels below it.
    pub fn footer_tree(&self, path: &[usize], depth: usize) -> Result<ThriftNode> {
        // One more level is opened, to count it.
        let root =
            describe_part::<FileMetaData>(self.footer().bytes(), path, depth.saturating_add(1))
                .map_err(lamella_file_metadata::Error::from)?;
        let node = path.iter().try_fold(&root, |node, &position| {
            Error::check_number("child", position, node.children().len())?;
            Ok::<_, Error>(&node.children()[position])
        })?;
        Ok(ThriftNode::of(node, path.last().copied(), self.footer_range().start, depth))
    }
}

impl ThriftNode {
    /// `origin` is where the bytes that `node` describes start in the file.
    pub(super) fn of(node: &Node, position: Option<usize>, origin: u64, depth: usize) -> Self {
        let shown = node.children().iter().enumerate().take(if depth > 0 { usize::MAX } else { 0 });
        Self {
            name: match (node.name, node.id, position) {
                (Some(name), ..) => name.into(),
                (_, Some(id), _) => format!("field {id}"),
                (.., Some(position)) => format!("[{position}]"),
                _ => String::new(),
            },
            value: match node.value {
                Value::Text(text) => text.into(),
                Value::Binary(bytes)
                    if bytes
                        .iter()
                        .any(|it| it.is_ascii_control() && !it.is_ascii_whitespace()) =>
                {
                    format!("0x{}", hex::encode(bytes))
                }
                Value::Binary(bytes) => text_or_hex(bytes, usize::MAX),
                ref other => other.to_string(),
            },
            bytes: origin + node.span.start as u64..origin + node.span.end as u64,
            link: match (node.name, &node.value) {
                (Some(name), &Value::Integer(at @ 1..)) if name.ends_with("offset") => {
                    Some(at as u64)
                }
                _ => None,
            },
            len: node.children().len(),
            children: shown
                .map(|(at, child)| Self::of(child, Some(at), origin, depth - 1))
                .collect(),
        }
    }
}
