//! Structs, lists and maps: from Arrow's fields to Parquet's schema elements.

use std::collections::HashMap;

use arrow_schema::{DataType, Field, Fields};
use lamella_schema::{DEFAULT_DEPTH, LogicalType, Nesting, Repetition, Schema, SchemaElement};

use super::storage::Storage;
use super::types::{is_byte_array, is_optional, list_element, value_type};
use super::{annotation, leaf};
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

/// The Parquet schema for an Arrow one.
#[derive(Clone, Debug)]
pub struct ParquetLayout {
    /// The schema to put in the footer.
    pub schema: Schema,
    /// An entry for each of its columns.
    pub origins: Vec<ColumnOrigin>,
}

/// What a column was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnOrigin {
    /// Whether its Arrow type is a dictionary of text or bytes.
    pub is_dictionary: bool,
    /// Whether the order of that dictionary's entries is part of the type.
    pub is_ordered: bool,
    /// For each model that has this column, the model's number and the column's number there.
    pub models: Vec<(usize, usize)>,
}

/// The Parquet schema for `schema`. Lists and maps have three levels and the standard names.
pub fn to_parquet(schema: &arrow_schema::Schema) -> Result<Schema, Unwritable> {
    Ok(to_parquet_with(schema, &Storage::default(), &[])?.schema)
}

/// [`to_parquet`] with a writer's choices.
///
/// `models` are the schemas of other files. A field that one of them has, by its names, is stored
/// as it is there, if that form holds its values and `storage` asks for no other.
pub fn to_parquet_with(
    schema: &arrow_schema::Schema,
    storage: &Storage,
    models: &[&Schema],
) -> Result<ParquetLayout, Unwritable> {
    let root = SchemaElement::group("schema", Repetition::Required, schema.fields().len() as i32);
    let mut builder = SchemaBuilder {
        storage,
        elements: vec![SchemaElement { repetition_type: None, ..root }],
        origins: Vec::new(),
        path: Vec::new(),
    };
    let roots: Vec<_> = models.iter().map(|model| model.root()).enumerate().collect();
    builder.add_members(schema.fields(), &roots)?;
    let schema = Schema::from_elements(builder.elements)
        .map_err(|error| Unwritable { column: String::new(), reason: error.to_string() })?;
    Ok(ParquetLayout { schema, origins: builder.origins })
}

/// A model's number, and its field that corresponds to the one being stored.
type ModelField<'a> = (usize, lamella_schema::Field<'a>);

struct SchemaBuilder<'a> {
    storage: &'a Storage,
    elements: Vec<SchemaElement<'a>>,
    origins: Vec<ColumnOrigin>,
    /// The names down to the field being added.
    path: Vec<&'a str>,
}

impl<'a> SchemaBuilder<'a> {
    fn add_field(
        &mut self,
        name: &'a str,
        field: &'a Field,
        models: &[ModelField<'a>],
    ) -> Result<(), Unwritable> {
        self.path.push(name);
        if self.path.len() >= DEFAULT_DEPTH {
            return Err(self.refuse(format!("it is nested {DEFAULT_DEPTH} levels deep or more")));
        }
        let repetition =
            if is_optional(field) { Repetition::Optional } else { Repetition::Required };
        let group = |children| SchemaElement::group(name, repetition, children);
        let position = self.elements.len();
        let data_type = value_type(field.data_type());
        match (data_type, list_element(data_type)) {
            (_, Some(element)) => {
                self.elements.push(group(1).annotated(LogicalType::List));
                self.add_list_element(element, models)?;
            }
            (DataType::Map(entries, _), _) => {
                self.elements.push(group(1).annotated(LogicalType::Map));
                self.add_map_entries(entries, models)?;
            }
            (DataType::Struct(members), _) if !members.is_empty() => {
                self.elements.push(annotation::apply(field, group(members.len() as i32)));
                self.add_members(members, models)?;
            }
            _ => self.add_leaf(name, repetition, field, models)?,
        }
        self.elements[position].field_id = field_id(field);
        self.path.pop();
        Ok(())
    }

    fn add_members(
        &mut self,
        members: &'a Fields,
        groups: &[ModelField<'a>],
    ) -> Result<(), Unwritable> {
        let mut by_name = HashMap::<&str, Vec<ModelField<'a>>>::new();
        for &(model, group) in groups {
            for child in group.children() {
                by_name.entry(child.name()).or_default().push((model, child));
            }
        }
        for member in members {
            let models = by_name.get(member.name().as_str()).map_or(&[][..], Vec::as_slice);
            self.add_field(member.name(), member, models)?;
        }
        Ok(())
    }

    fn add_list_element(
        &mut self,
        element: &'a Field,
        lists: &[ModelField<'a>],
    ) -> Result<(), Unwritable> {
        let mut model_names = None;
        let mut models = Vec::new();
        for &(model, list) in lists {
            match list.nesting() {
                Nesting::List { repeated, element } => {
                    if !element.is_repeated() && list.logical_type() == Some(&LogicalType::List) {
                        model_names.get_or_insert((repeated.name(), element.name()));
                    }
                    models.push((model, element));
                }
                // A repeated field with no LIST above it is its own element.
                _ if list.is_repeated() => models.push((model, list)),
                _ => {}
            }
        }
        let (repeated_name, element_name) = match self.storage.standard_list_names {
            None => model_names.unwrap_or(("list", "element")),
            Some(true) => ("list", "element"),
            Some(false) => ("list", element.name().as_str()),
        };
        self.elements.push(SchemaElement::group(repeated_name, Repetition::Repeated, 1));
        self.path.push(repeated_name);
        self.add_field(element_name, element, &models)?;
        self.path.pop();
        Ok(())
    }

    fn add_map_entries(
        &mut self,
        entries: &'a Field,
        maps: &[ModelField<'a>],
    ) -> Result<(), Unwritable> {
        let pair = match entries.data_type() {
            DataType::Struct(pair) if pair.len() == 2 && !is_optional(&pair[0]) => pair,
            _ => return Err(self.refuse("a map needs keys that cannot be null".into())),
        };
        let mut key_models = Vec::new();
        let mut value_models = Vec::new();
        for &(model, map) in maps {
            if let Nesting::Map { key, value, .. } = map.nesting() {
                key_models.push((model, key));
                value_models.push((model, value));
            }
        }
        self.elements.push(SchemaElement::group("key_value", Repetition::Repeated, 2));
        self.path.push("key_value");
        self.add_field("key", &pair[0], &key_models)?;
        self.add_field("value", &pair[1], &value_models)?;
        self.path.pop();
        Ok(())
    }

    fn add_leaf(
        &mut self,
        name: &'a str,
        repetition: Repetition,
        field: &'a Field,
        models: &[ModelField<'a>],
    ) -> Result<(), Unwritable> {
        let usual = leaf::element(name, repetition, field, self.storage)
            .map_err(|reason| self.refuse(reason))?;
        let model_columns =
            models.iter().filter_map(|&(model, field)| Some((model, field.as_column()?)));
        let followed = model_columns.clone().find(|&(_, column)| {
            leaf::can_follow(column, field, usual.logical_type.as_ref(), self.storage)
        });
        self.elements.push(match followed {
            Some((_, column)) => SchemaElement {
                name: name.into(),
                repetition_type: Some(repetition),
                ..column.element()
            },
            None => annotation::apply(field, usual),
        });

        let is_dictionary =
            matches!(field.data_type(), DataType::Dictionary(_, values) if is_byte_array(values));
        self.origins.push(ColumnOrigin {
            is_dictionary,
            is_ordered: is_dictionary && field.dict_is_ordered() == Some(true),
            models: model_columns.map(|(model, column)| (model, column.index())).collect(),
        });
        Ok(())
    }

    fn refuse(&self, reason: String) -> Unwritable {
        Unwritable { column: self.path.join("."), reason }
    }
}

/// The field's id. As in pyarrow, a negative number or other text stands for none.
fn field_id(field: &Field) -> Option<i32> {
    let id: i32 = field.metadata().get(FIELD_ID_KEY)?.trim().parse().ok()?;
    (id >= 0).then_some(id)
}
