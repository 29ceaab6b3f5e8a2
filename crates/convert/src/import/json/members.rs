//! JSON objects and arrays split into cells.

use std::collections::HashMap;

use jiter::{Jiter, JiterError, Peek};
use lamella_value_text::print::json_string;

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
    /// The key as JSON, with its colon.
    label: Vec<u8>,
    /// The kind that earlier blocks had.
    pub kind: Kind,
    cells: Vec<Cell>,
    /// The row of each cell, since most objects may lack the key.
    rows: Vec<u32>,
}

#[inline(always)]
fn parser(text: &[u8]) -> Jiter<'_> {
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
        let mut label = Vec::new();
        json_string(name.as_bytes(), &mut label);
        label.push(b':');
        self.columns.push(Member { name: name.into(), label, kind, cells, rows });
        self.columns.len() - 1
    }

    /// Reads the object at the start of `text`, which is at `offset` in the block, and gives its length.
    #[inline]
    pub fn add_object(&mut self, text: &[u8], offset: usize, row: usize) -> Result<usize, Problem> {
        let row = row as u32;
        let mut position = 0;
        let mut place = 0;
        loop {
            // Most objects have their keys in the same order, which saves parsing and looking them up.
            let opening = if position == 0 { b'{' } else { b',' };
            let expected = self.columns.get(place);
            match expected.and_then(|member| member.label_length(opening, &text[position..])) {
                Some(length) => position += length,
                None => {
                    let mut keys = parser(&text[position..]);
                    let key = if position == 0 { keys.known_object() } else { keys.next_key() };
                    let Some(key) = key.map_err(invalid)? else {
                        return Ok(position + keys.current_index());
                    };
                    place = self.place_of(key)?;
                    position += keys.current_index();
                }
            }
            let member = &mut self.columns[place];
            if member.rows.last() == Some(&row) {
                return Err(Problem::RepeatedKey(member.name.clone()));
            }
            let mut value = parser(&text[position..]);
            let peek = value.peek().map_err(invalid)?;
            member.cells.push(cell(&mut value, peek, offset + position).map_err(invalid)?);
            member.rows.push(row);
            position += value.current_index();
            place += 1;
        }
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
    /// The length of `opening`, perhaps a space, and this member's label, if `text` starts so.
    #[inline(always)]
    fn label_length(&self, opening: u8, text: &[u8]) -> Option<usize> {
        let rest = text.strip_prefix(&[opening])?;
        let rest = rest.strip_prefix(b" ").unwrap_or(rest).strip_prefix(&self.label[..])?;
        Some(text.len() - rest.len())
    }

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
