//! The other direction: the Parquet schema that stores an Arrow one.

mod annotation;
#[cfg(feature = "write-hint")]
mod hint;
mod leaf;

use arrow_schema::{DataType, Field};
use lamella_schema::{DEFAULT_DEPTH, LogicalType, Repetition, Schema, SchemaElement};

pub use annotation::ANNOTATION_KEY;
pub(crate) use annotation::label;
#[cfg(feature = "write-hint")]
pub use hint::to_hint;

use crate::FIELD_ID_KEY;

/// A field that Parquet has no way to store.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column:?} cannot be written: {reason}")]
pub struct Unwritable {
    /// Its path, with dots.
    pub column: String,
    /// What is wrong with it.
    pub reason: String,
}

/// The Parquet schema for `schema`. Lists and maps have three levels and the standard names.
pub fn to_parquet(schema: &arrow_schema::Schema) -> Result<Schema, Unwritable> {
    let root = SchemaElement::group("schema", Repetition::Required, schema.fields().len() as i32);
    let elements = vec![SchemaElement { repetition_type: None, ..root }];
    let mut tree = Tree { elements, path: Vec::new() };
    schema.fields().iter().try_for_each(|field| tree.field(field.name(), field))?;
    Schema::from_elements(tree.elements)
        .map_err(|error| Unwritable { column: String::new(), reason: error.to_string() })
}

/// The type of the values, without the dictionary or the runs that hold them.
pub fn value_type(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => value_type(values),
        DataType::RunEndEncoded(_, values) => value_type(values.data_type()),
        other => other,
    }
}

/// Whether this is text or bytes of any length, in any layout.
pub fn is_byte_array(data_type: &DataType) -> bool {
    data_type.is_string()
        || matches!(data_type, DataType::Binary | DataType::LargeBinary | DataType::BinaryView)
}

/// The element of any layout of list.
pub fn list_element(data_type: &DataType) -> Option<&Field> {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};
    match data_type {
        List(it) | LargeList(it) | ListView(it) | LargeListView(it) | FixedSizeList(it, _) => {
            Some(it)
        }
        _ => None,
    }
}

/// Whether `field` is stored as optional.
pub fn is_optional(field: &Field) -> bool {
    field.is_nullable() || value_type(field.data_type()).is_null()
}

struct Tree<'a> {
    elements: Vec<SchemaElement<'a>>,
    path: Vec<&'a str>,
}

impl<'a> Tree<'a> {
    fn field(&mut self, name: &'a str, field: &'a Field) -> Result<(), Unwritable> {
        self.path.push(name);
        if self.path.len() >= DEFAULT_DEPTH {
            return Err(self.refuse(format!("it is nested {DEFAULT_DEPTH} levels deep or more")));
        }
        let repetition =
            if is_optional(field) { Repetition::Optional } else { Repetition::Required };
        let group = |children| SchemaElement::group(name, repetition, children);
        let at = self.elements.len();
        let data_type = value_type(field.data_type());
        match (data_type, list_element(data_type)) {
            (_, Some(element)) => {
                self.elements.push(group(1).annotated(LogicalType::List));
                self.repeated("list", &[("element", element)])?;
            }
            (DataType::Map(entries, _), _) => {
                self.elements.push(group(1).annotated(LogicalType::Map));
                match entries.data_type() {
                    DataType::Struct(pair) if pair.len() == 2 && !is_optional(&pair[0]) => {
                        self.repeated("key_value", &[("key", &pair[0]), ("value", &pair[1])])?;
                    }
                    _ => return Err(self.refuse("a map needs keys that cannot be null".into())),
                }
            }
            (DataType::Struct(members), _) if !members.is_empty() => {
                self.elements.push(annotation::apply(field, group(members.len() as i32)));
                members.iter().try_for_each(|member| self.field(member.name(), member))?;
            }
            _ => {
                let leaf = leaf::element(name, repetition, data_type);
                let leaf = leaf.map_err(|reason| self.refuse(reason))?;
                self.elements.push(annotation::apply(field, leaf));
            }
        }
        let id = field.metadata().get(FIELD_ID_KEY).map(|id| {
            id.trim().parse().map_err(|_| self.refuse(format!("its field id {id:?} is no number")))
        });
        self.elements[at].field_id = id.transpose()?.filter(|&id| id >= 0);
        self.path.pop();
        Ok(())
    }

    fn repeated(&mut self, name: &'a str, of: &[(&'a str, &'a Field)]) -> Result<(), Unwritable> {
        self.elements.push(SchemaElement::group(name, Repetition::Repeated, of.len() as i32));
        self.path.push(name);
        of.iter().try_for_each(|&(name, field)| self.field(name, field))?;
        self.path.pop();
        Ok(())
    }

    fn refuse(&self, reason: String) -> Unwritable {
        Unwritable { column: self.path.join("."), reason }
    }
}
