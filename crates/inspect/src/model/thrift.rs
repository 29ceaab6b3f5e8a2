//! The footer or a page header, field by field.

use std::ops::Range;

use lamella_file_metadata::FileMetaData;
use lamella_thrift_compact::{Node, Value, describe_part};
use serde::Serialize;

use crate::column::{LeafColumn, SHOWN, hexadecimal, text_or_hex};
use crate::{Error, Inspector, Result};

/// A Thrift value and where it lies.
#[derive(Clone, Debug, Serialize)]
pub struct ThriftNode {
    /// The name of a field, `field 17` for one that is unknown, or `[3]` for an element.
    pub name: String,
    /// The column, field or key that an element of a list is about.
    pub subject: Option<String>,
    /// Its value, or what kind of struct or list it is. Bytes that are not text are in hexadecimal.
    /// A bound is given as the value that it stands for.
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
        let opened = depth.saturating_add(1);
        let root = describe_part::<FileMetaData>(self.footer().bytes(), path, opened)
            .map_err(lamella_file_metadata::Error::from)?;
        let tree = Tree { inspector: Some(self), origin: self.footer_range().start };

        let mut node = &root;
        let mut element = None;
        let mut column = None;
        for &position in path {
            Error::check_number("child", position, node.children().len())?;
            element = Some(Element { list: node.name, position });
            node = &node.children()[position];
            column = tree.column_of(node, element).or(column);
        }
        Ok(tree.convert(node, element, column.as_ref(), depth))
    }
}

impl ThriftNode {
    /// The whole `header` of a page of `column`, which starts at the byte `origin` of the file.
    pub(super) fn of_page_header(header: &Node, origin: u64, column: &LeafColumn) -> Self {
        Tree { inspector: None, origin }.convert(header, None, Some(column), usize::MAX)
    }
}

/// Turns described Thrift into [`ThriftNode`]s.
struct Tree<'a> {
    /// Names the columns that the footer's lists are about.
    inspector: Option<&'a Inspector>,
    /// Where the described bytes start in the file.
    origin: u64,
}

/// Where a node stands in its parent.
#[derive(Clone, Copy)]
struct Element {
    /// The name of the parent.
    list: Option<&'static str>,
    position: usize,
}

impl<'a> Tree<'a> {
    /// `column` is the one that `node` is about, or lies within the entry of.
    fn convert(
        &self,
        node: &Node,
        element: Option<Element>,
        column: Option<&LeafColumn>,
        depth: usize,
    ) -> ThriftNode {
        let mut children = Vec::new();
        if depth > 0 {
            for (position, child) in node.children().iter().enumerate() {
                let element = Some(Element { list: node.name, position });
                let own_column = self.column_of(child, element);
                let column = own_column.as_ref().or(column);
                children.push(self.convert(child, element, column, depth - 1));
            }
        }
        ThriftNode {
            name: match (node.name, node.id, element) {
                (Some(name), ..) => name.into(),
                (_, Some(id), _) => format!("field {id}"),
                (.., Some(element)) => format!("[{}]", element.position),
                _ => String::new(),
            },
            subject: match element.and_then(|element| element.list) {
                Some("columns" | "column_orders" | "sorting_columns") => column.map(|it| it.name()),
                Some("schema") => field(node, "name").map(|name| text(name, None)),
                Some("key_value_metadata") => field(node, "key").map(|key| text(key, None)),
                _ => None,
            },
            value: text(node, column),
            bytes: self.origin + node.span.start as u64..self.origin + node.span.end as u64,
            link: match (node.name, &node.value) {
                (Some(name), &Value::Integer(offset @ 1..)) if name.ends_with("offset") => {
                    Some(offset as u64)
                }
                _ => None,
            },
            len: node.children().len(),
            children,
        }
    }

    /// The column that `node` is about, if it is an element of a list that has to do with columns.
    fn column_of(&self, node: &Node, element: Option<Element>) -> Option<LeafColumn<'a>> {
        let Element { list, position } = element?;
        let number = match list? {
            "columns" | "column_orders" => position,
            "sorting_columns" => match field(node, "column_idx")?.value {
                Value::Integer(number) => number.try_into().ok()?,
                _ => return None,
            },
            _ => return None,
        };
        self.inspector?.column(number).ok()
    }
}

fn field<'n, 'a>(node: &'n Node<'a>, name: &str) -> Option<&'n Node<'a>> {
    node.children().iter().find(|child| child.name == Some(name))
}

fn text(node: &Node, column: Option<&LeafColumn>) -> String {
    let is_bound = matches!(node.name, Some("min" | "max" | "min_value" | "max_value"));
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    match (&node.value, column) {
        (Value::Text(text), _) => text.to_string(),
        (Value::Binary(bytes), Some(column)) if is_bound && !column.is_text() => {
            let value = column.text(bytes);
            if column.is_binary() || value.starts_with("0x") {
                return value;
            }
            format!("{value} (0x{})", hexadecimal(bytes, SHOWN))
        }
        (Value::Binary(bytes), _) if bytes.iter().any(is_control) => {
            format!("0x{}", hex::encode(bytes))
        }
        (Value::Binary(bytes), _) => text_or_hex(bytes, usize::MAX),
        (other, _) => other.to_string(),
    }
}
