//! The name of a column in a filter.

use std::fmt;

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

impl Column {
    /// A field of this struct.
    pub fn field(mut self, name: impl Into<String>) -> Self {
        self.path.push(name.into());
        self
    }

    /// The paths that this name may mean, the likeliest first: `a.b` can be one name or two.
    pub fn readings(&self) -> [Self; 2] {
        let other = match &self.path[..] {
            [name] => name.split('.').map(String::from).collect(),
            names => vec![names.join(".")],
        };
        [self.clone(), Self { path: other }]
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, name) in self.path.iter().enumerate() {
            let separator = if depth == 0 { "" } else { "." };
            write!(f, "{separator}\"{}\"", name.replace('"', "\"\""))?;
        }
        Ok(())
    }
}
