use arrow_buffer::NullBuffer;

/// How a value is set off from the text around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Without quotes or escapes. Nested values are JSON.
    #[default]
    Plain,
    /// As a JSON value. NaN and the infinities are strings, since null would say that they are missing.
    Json,
    /// As a cell of RFC 4180, in quotes where it must be. An empty string is `""`.
    Csv {
        /// What stands between cells: a comma, a tab, a semicolon or a bar.
        delimiter: u8,
    },
}

/// Appends the value at an index, which is not null.
pub(super) type Write<'a> = Box<dyn Fn(usize, &mut Vec<u8>) + 'a>;

/// Prints the values of one array.
pub struct Printer<'a> {
    pub(super) nulls: Option<NullBuffer>,
    pub(super) write: Write<'a>,
}

impl Printer<'_> {
    /// Whether the value at `index` is null.
    #[inline]
    pub fn is_null(&self, index: usize) -> bool {
        self.nulls.as_ref().is_some_and(|nulls| nulls.is_null(index))
    }

    /// Appends the value at `index` in UTF-8, or nothing for a null.
    #[inline]
    pub fn append(&self, index: usize, out: &mut Vec<u8>) {
        if !self.is_null(index) {
            (self.write)(index, out);
        }
    }

    /// Appends the value at `index` in UTF-8, or the word `null`.
    #[inline]
    pub fn append_or_null(&self, index: usize, out: &mut Vec<u8>) {
        if self.is_null(index) {
            out.extend_from_slice(b"null");
        } else {
            (self.write)(index, out);
        }
    }

    /// The value at `index`, unless it is null.
    pub fn text(&self, index: usize) -> Option<String> {
        if self.is_null(index) {
            return None;
        }
        let mut out = Vec::new();
        (self.write)(index, &mut out);
        Some(String::from_utf8(out).expect("every printer writes UTF-8"))
    }
}

/// For text that is never empty and holds no quote, delimiter or control character, such as a date.
pub(super) fn token<'a>(style: Style, write: impl Fn(usize, &mut Vec<u8>) + 'a) -> Write<'a> {
    if style != Style::Json {
        return Box::new(write);
    }
    Box::new(move |index, out| {
        out.push(b'"');
        write(index, out);
        out.push(b'"');
    })
}
