//! Column names, and the builder that starts from one.

use std::fmt;

use arrow_schema::{DataType, FieldRef, Fields};

use crate::filter::join;
use crate::{BoundingBox, Comparison, Error, Filter, Literal, Test};

/// A column, or a field of a struct.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Column {
    /// The names from the top of the schema down.
    pub path: Vec<String>,
}

/// Names a column. Where no column has exactly this name, dots in it lead into structs.
pub fn col(name: impl Into<String>) -> Column {
    Column { path: vec![name.into()] }
}

macro_rules! comparisons {
    ($($name:ident $symbol:literal $comparison:ident,)+) => {$(
        #[doc = concat!("`self ", $symbol, " value`.")]
        pub fn $name(self, value: impl Into<Literal>) -> Filter {
            Filter::Test(self, Test::Compare(Comparison::$comparison, value.into()))
        }
    )+};
}

impl Column {
    /// A field of this struct.
    pub fn field(mut self, name: impl Into<String>) -> Self {
        self.path.push(name.into());
        self
    }

    comparisons! {
        eq "=" Eq,
        not_eq "!=" NotEq,
        lt "<" Lt,
        lt_eq "<=" LtEq,
        gt ">" Gt,
        gt_eq ">=" GtEq,
    }

    /// `self BETWEEN low AND high`, both included.
    pub fn between(self, low: impl Into<Literal>, high: impl Into<Literal>) -> Filter {
        self.clone().gt_eq(low).and(self.lt_eq(high))
    }

    /// `self IN (values)`.
    pub fn is_in(self, values: impl IntoIterator<Item: Into<Literal>>) -> Filter {
        Filter::Test(self, Test::In(values.into_iter().map(Into::into).collect()))
    }

    /// `self IS NULL`.
    pub fn is_null(self) -> Filter {
        Filter::Test(self, Test::IsNull)
    }

    /// `self IS NOT NULL`.
    pub fn is_not_null(self) -> Filter {
        !self.is_null()
    }

    /// `self LIKE pattern`, where `%` stands for any text and `_` for one character.
    pub fn like(self, pattern: impl Into<String>) -> Filter {
        Filter::Test(self, Test::Like { pattern: pattern.into(), escape: None, ignore_case: false })
    }

    /// `self ILIKE pattern`: [`like`](Self::like) with both sides in lower case.
    pub fn ilike(self, pattern: impl Into<String>) -> Filter {
        Filter::Test(self, Test::Like { pattern: pattern.into(), escape: None, ignore_case: true })
    }

    /// Whether the envelope of some part of this geometry or geography meets `area`.
    pub fn intersects(self, area: BoundingBox) -> Filter {
        Filter::Test(self, Test::Intersects(area))
    }

    /// The paths that this name may mean, the likeliest first: `a.b` can be one name or two.
    pub fn readings(&self) -> [Self; 2] {
        let other = match &self.path[..] {
            [name] => name.split('.').map(String::from).collect(),
            names => vec![names.join(".")],
        };
        [self.clone(), Self { path: other }]
    }

    /// The reading of this name that `fields` has, and the field at its end.
    pub fn resolve<'a>(&self, fields: &'a Fields) -> Result<(Self, &'a FieldRef), Error> {
        let [first, second] = self.readings();
        match (first.walk(fields), second.walk(fields)) {
            (Ok(field), _) => Ok((first, field)),
            (_, Ok(field)) => Ok((second, field)),
            (Err(Some(list)), _) | (_, Err(Some(list))) => {
                Err(Error::InsideList { column: self.clone(), list })
            }
            _ => Err(Error::UnknownColumn { column: self.clone(), nearest: self.nearest(fields) }),
        }
    }

    /// Fails with the list that is in the way, if that is the cause.
    fn walk<'a>(&self, mut fields: &'a Fields) -> Result<&'a FieldRef, Option<Self>> {
        let (last, parents) = self.path.split_last().ok_or(None)?;
        for (depth, name) in parents.iter().enumerate() {
            fields = match fields.find(name).ok_or(None)?.1.data_type() {
                DataType::Struct(children) => children,
                other => {
                    return Err(other.is_nested().then(|| Self { path: parents[..=depth].into() }));
                }
            };
        }
        Ok(fields.find(last).ok_or(None)?.1)
    }

    fn nearest(&self, fields: &Fields) -> Option<Self> {
        let mut names: Vec<_> = fields.iter().map(|field| (col(field.name()), field)).collect();
        let mut next = 0;
        while let Some((parent, field)) = names.get(next).cloned() {
            if let DataType::Struct(children) = field.data_type() {
                names.extend(
                    children.iter().map(|child| (parent.clone().field(child.name()), child)),
                );
            }
            next += 1;
        }
        let folded = |column: &Self| column.path.join(".").to_lowercase();
        let wanted = folded(self);
        let scored = names
            .into_iter()
            .map(|(name, _)| (strsim::jaro_winkler(&wanted, &folded(&name)), name));
        scored
            .filter(|(score, _)| *score > 0.7)
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, name)| name)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&join(&self.path, |name| format!("\"{}\"", name.replace('"', "\"\"")), "."))
    }
}
