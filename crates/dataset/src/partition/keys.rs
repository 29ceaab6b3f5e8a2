//! From the folders of a dataset's files to columns.

use std::collections::HashSet;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StringArray};
use arrow_schema::{DataType, Field, FieldRef, Fields};
use lamella_scan::Result;
use lamella_stores::ListedFile;
use lamella_value_text::{parse, print};

use super::folder::{BARE_NULL, NULL, unescape};
use super::infer::infer_type;
use crate::error::DatasetError;

/// What becomes of the `key=value` folders under a dataset's folder.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub enum Partitioning {
    /// Columns of the type that they had when Lamella wrote them. Those of other writers are
    /// integers, floats, booleans, dates or timestamps where all of a key's values are spelled as
    /// writers spell those, and otherwise text. So `007` stays text.
    #[default]
    Typed,
    /// Columns of text.
    Text,
    /// Dictionaries of 32-bit integers or of text, as pyarrow has them. A column that Lamella wrote
    /// with another type has that type.
    Dictionary,
    /// No columns.
    Ignored,
}

/// How folders are read as columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct PartitionRules {
    pub style: Partitioning,
    /// The keys of folders that have only a value as their name, outermost first.
    pub names: Vec<String>,
    /// The types that the caller has given to keys.
    pub types: Fields,
}

/// A key, and how the folders of each file spell its value.
#[derive(Debug)]
pub(crate) struct PartitionKey {
    pub name: String,
    texts: StringArray,
    /// The same, but null where a folder says `NULL`, which is text only among other text.
    texts_of_typed_values: StringArray,
}

/// A key that has been given a type, with a value for each file.
pub(crate) struct PartitionColumn {
    pub field: FieldRef,
    pub values: ArrayRef,
}

impl PartitionRules {
    /// The keys in the folders of `files`, in the order of their first mention.
    pub fn keys(&self, files: &[ListedFile]) -> Result<Vec<PartitionKey>> {
        if self.style == Partitioning::Ignored {
            return Ok(Vec::new());
        }
        // Each name, and the escaped value of each file.
        let mut keys: Vec<(String, Vec<Option<&str>>)> = Vec::new();
        for (number, file) in files.iter().enumerate() {
            for (name, value) in self.pairs(&file.folders) {
                let known = keys.iter().position(|(other, _)| *other == name);
                let position = known.unwrap_or(keys.len());
                if known.is_none() {
                    keys.push((name.clone(), vec![None; files.len()]));
                }
                let earlier = keys[position].1[number].replace(value);
                if earlier.is_some_and(|earlier| unescape(earlier) != unescape(value)) {
                    return Err(file.location.blame(DatasetError::RepeatedKey { key: name }));
                }
            }
        }
        Ok(keys.into_iter().map(|(name, values)| PartitionKey::new(name, &values)).collect())
    }

    /// The keys in `folders`, each with its escaped value.
    fn pairs<'a>(&self, folders: &'a str) -> Vec<(String, &'a str)> {
        let folders = folders.split('/').filter(|folder| !folder.is_empty());
        if !self.names.is_empty() {
            return self.names.iter().cloned().zip(folders).collect();
        }
        let pairs = folders.filter_map(|folder| folder.split_once('='));
        let named = pairs.filter(|(key, _)| !key.is_empty());
        named.map(|(key, value)| (unescape(key).into_owned(), value)).collect()
    }

    /// `key` as a column. `declared` has the types that one of the files records.
    pub fn column(&self, key: &PartitionKey, declared: &Fields) -> Result<PartitionColumn> {
        if let Some((_, given)) = self.types.find(&key.name) {
            return key.parse_all(given);
        }
        let declared = declared.find(&key.name).and_then(|(_, field)| key.as_declared(field));
        let is_number_or_text = |column: &PartitionColumn| {
            column.field.data_type().is_integer() || column.field.data_type().is_string()
        };
        match (self.style, declared) {
            (Partitioning::Typed, Some(declared)) => Ok(declared),
            (Partitioning::Typed, None) => Ok(key.as_inferred().unwrap_or_else(|| key.as_text())),
            (Partitioning::Dictionary, Some(declared)) if !is_number_or_text(&declared) => {
                Ok(declared)
            }
            (Partitioning::Dictionary, declared) => {
                let is_int32 =
                    |column: &PartitionColumn| *column.field.data_type() == DataType::Int32;
                let small_integers = key.as_inferred().filter(is_int32);
                let column = match declared {
                    Some(text) if text.field.data_type().is_string() => text,
                    declared => small_integers.or(declared).unwrap_or_else(|| key.as_text()),
                };
                column.into_dictionary()
            }
            _ => Ok(key.as_text()),
        }
    }
}

impl PartitionKey {
    fn new(name: String, escaped: &[Option<&str>]) -> Self {
        let texts_but = |null: &str| {
            let present = escaped.iter().map(|value| value.filter(|&it| it != NULL && it != null));
            present.map(|value| value.map(unescape)).collect()
        };
        Self { name, texts: texts_but(NULL), texts_of_typed_values: texts_but(BARE_NULL) }
    }

    fn as_text(&self) -> PartitionColumn {
        let field = Field::new(&self.name, DataType::Utf8, true).into();
        PartitionColumn { field, values: Arc::new(self.texts.clone()) }
    }

    fn as_inferred(&self) -> Option<PartitionColumn> {
        let distinct: HashSet<_> = self.texts_of_typed_values.iter().flatten().collect();
        self.parse_all(&Field::new(&self.name, infer_type(&distinct)?, true)).ok()
    }

    /// Other writers may have added folders since, so each must be spelled as Lamella would.
    fn as_declared(&self, field: &Field) -> Option<PartitionColumn> {
        let column = self.parse_all(field).ok()?;
        let mut seen = HashSet::new();
        for (file, text) in self.texts_for(field).iter().enumerate() {
            if seen.insert(text)
                && print::text(field, &column.values, file).ok()?.as_deref() != text
            {
                return None;
            }
        }
        Some(column)
    }

    fn parse_all(&self, field: &Field) -> Result<PartitionColumn> {
        let field = field.clone().with_nullable(true);
        match parse::array(self.texts_for(&field), &field) {
            Ok(values) => Ok(PartitionColumn { field: field.into(), values }),
            Err(_) => {
                let mut failures =
                    (0..self.texts.len()).filter_map(|it| self.parse(it, &field).err());
                Err(failures.next().unwrap_or_else(|| self.mismatch(0, &field).into()))
            }
        }
    }

    /// The one value of the file numbered `file`, with the type of `field`.
    pub fn parse(&self, file: usize, field: &Field) -> Result<ArrayRef> {
        let texts = self.texts_for(field);
        let text = texts.is_valid(file).then(|| texts.value(file));
        Ok(parse::array([text], field).map_err(|_| self.mismatch(file, field))?)
    }

    fn texts_for(&self, field: &Field) -> &StringArray {
        let is_text = match field.data_type() {
            DataType::Dictionary(_, values) => values.is_string(),
            other => other.is_string(),
        };
        if is_text { &self.texts } else { &self.texts_of_typed_values }
    }

    fn mismatch(&self, file: usize, field: &Field) -> DatasetError {
        DatasetError::PartitionValue {
            key: self.name.clone(),
            value: self.texts.value(file).into(),
            data_type: field.data_type().clone(),
        }
    }
}

impl PartitionColumn {
    fn into_dictionary(self) -> Result<Self> {
        let values = Box::new(self.field.data_type().clone());
        let data_type = DataType::Dictionary(Box::new(DataType::Int32), values);
        let values = arrow_cast::cast(&self.values, &data_type)?;
        Ok(Self { field: Field::new(self.field.name(), data_type, true).into(), values })
    }
}
