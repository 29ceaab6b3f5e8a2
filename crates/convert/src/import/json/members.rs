//! JSON objects and arrays split into cells.

use std::collections::HashMap;

use jiter::{Jiter, JiterError, Peek};

use crate::error::Problem;
use crate::import::types::{Cell, Kind, Spelling};

/// The members of many objects, sorted by their keys.
pub struct Members {
    pub columns: Vec<Member>,
    places: HashMap<String, usize>,
    most_keys: usize,
}

/// The values of one key.
pub struct Member {
    pub name: String,
    /// The kind that earlier blocks had.
    pub kind: Kind,
    cells: Vec<Cell>,
    /// The row of each cell, since most objects may lack the key.
    rows: Vec<u32>,
}

pub fn parser(text: &[u8]) -> Jiter<'_> {
    // Python writes NaN and Infinity without quotes.
    Jiter::new(text).with_allow_inf_nan()
}

pub fn invalid(error: JiterError) -> Problem {
    Problem::InvalidJson(error.error_type.to_string())
}

impl Members {
    pub fn new(known: &[(String, Kind)], most_keys: usize, expected_rows: usize) -> Self {
        let mut members = Self { columns: Vec::new(), places: HashMap::new(), most_keys };
        for (name, kind) in known {
            members.add_key(name, kind.clone(), expected_rows);
        }
        members
    }

    fn add_key(&mut self, name: &str, kind: Kind, expected_rows: usize) -> usize {
        let cells = Vec::with_capacity(expected_rows);
        let rows = Vec::with_capacity(expected_rows);
        self.places.insert(name.into(), self.columns.len());
        self.columns.push(Member { name: name.into(), kind, cells, rows });
        self.columns.len() - 1
    }

    /// Reads the object that `parser` is at. Its text starts at `offset` in the block.
    #[inline]
    pub fn add_object(
        &mut self,
        parser: &mut Jiter,
        offset: usize,
        row: usize,
    ) -> Result<(), Problem> {
        let row = row as u32;
        let mut next_key = parser.known_object().map_err(invalid)?;
        // Most objects have their keys in the same order, which saves looking them up.
        let mut place = 0;
        while let Some(key) = next_key {
            if self.columns.get(place).is_none_or(|member| member.name != key) {
                place = self.place_of(key)?;
            }
            let member = &mut self.columns[place];
            if member.rows.last() == Some(&row) {
                return Err(Problem::RepeatedKey(member.name.clone()));
            }
            let peek = parser.peek().map_err(invalid)?;
            member.cells.push(cell(parser, peek, offset).map_err(invalid)?);
            member.rows.push(row);
            place += 1;
            next_key = parser.next_key().map_err(invalid)?;
        }
        Ok(())
    }

    fn place_of(&mut self, key: &str) -> Result<usize, Problem> {
        match self.places.get(key) {
            Some(&place) => Ok(place),
            None if self.columns.len() >= self.most_keys => {
                Err(Problem::TooManyKeys(self.most_keys))
            }
            None => Ok(self.add_key(key, Kind::Null, 0)),
        }
    }
}

impl Member {
    /// A cell for each of `row_count` rows, which is null where the key is missing.
    pub fn take_cells(&mut self, row_count: usize) -> Vec<Cell> {
        let present = std::mem::take(&mut self.cells);
        if present.len() == row_count {
            return present;
        }
        let mut cells = vec![Cell::NULL; row_count];
        for (&row, cell) in self.rows.iter().zip(present) {
            cells[row as usize] = cell;
        }
        cells
    }
}

/// Appends a cell for each element of `array`.
pub fn add_elements(array: Cell, text: &[u8], elements: &mut Vec<Cell>) -> Result<(), JiterError> {
    let mut parser = parser(array.bytes(text));
    let mut next = parser.known_array()?;
    while let Some(peek) = next {
        elements.push(cell(&mut parser, peek, array.start as usize)?);
        next = parser.array_step()?;
    }
    Ok(())
}

/// Steps over the value that starts with `peek`.
#[inline(always)]
fn cell(parser: &mut Jiter, peek: Peek, offset: usize) -> Result<Cell, JiterError> {
    let start = parser.current_index();
    let spelling = match peek {
        Peek::String => {
            let decoded_length = parser.known_str()?.len();
            let length = parser.current_index() - start - 2;
            let spelling =
                if decoded_length == length { Spelling::JsonString } else { Spelling::JsonEscaped };
            return Ok(Cell::new(offset + start + 1, length, spelling));
        }
        Peek::Null => return parser.known_null().map(|()| Cell::NULL),
        Peek::Array => Spelling::JsonArray,
        Peek::Object => Spelling::JsonObject,
        _ => Spelling::JsonLiteral,
    };
    if peek.is_num() {
        parser.known_number_bytes(peek)?;
    } else {
        parser.known_skip(peek)?;
    }
    Ok(Cell::new(offset + start, parser.current_index() - start, spelling))
}
