/// Where a value lies in its block.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub start: u32,
    pub length: u32,
    pub spelling: Spelling,
}

/// What a cell's bytes are. Quotes around a cell are not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Null,
    /// A CSV cell without quotes.
    Bare,
    /// A CSV cell from between quotes, in which quotes are doubled.
    Quoted,
    /// A JSON number, `true` or `false`.
    JsonLiteral,
    /// A JSON string without escapes.
    JsonString,
    /// A JSON string with escapes.
    JsonEscaped,
    JsonArray,
    JsonObject,
}

impl Cell {
    pub const NULL: Self = Self { start: 0, length: 0, spelling: Spelling::Null };

    #[inline(always)]
    pub fn new(start: usize, length: usize, spelling: Spelling) -> Self {
        Self { start: start as u32, length: length as u32, spelling }
    }

    #[inline(always)]
    pub fn is_null(self) -> bool {
        self.spelling == Spelling::Null
    }

    #[inline(always)]
    pub fn is_from_csv(self) -> bool {
        matches!(self.spelling, Spelling::Bare | Spelling::Quoted)
    }

    /// Whether it can be a number or a boolean, as a JSON string cannot.
    #[inline(always)]
    pub fn may_be_literal(self) -> bool {
        matches!(self.spelling, Spelling::Bare | Spelling::Quoted | Spelling::JsonLiteral)
    }

    #[inline(always)]
    pub fn bytes(self, block: &[u8]) -> &[u8] {
        &block[self.start as usize..][..self.length as usize]
    }

    /// The cell's first `N` bytes, and whatever follows it. A block's padding has room for them.
    #[inline(always)]
    pub fn window<const N: usize>(self, block: &[u8]) -> &[u8; N] {
        block[self.start as usize..].first_chunk().expect("a block ends with padding")
    }

    /// Appends the text that the cell stands for.
    pub fn append_text(self, block: &[u8], out: &mut Vec<u8>) {
        let mut bytes = self.bytes(block);
        match self.spelling {
            Spelling::Quoted => {
                while let Some(quote) = memchr::memchr(b'"', bytes) {
                    out.extend_from_slice(&bytes[..=quote]);
                    bytes = bytes.get(quote + 2..).unwrap_or_default();
                }
                out.extend_from_slice(bytes);
            }
            Spelling::JsonEscaped => {
                let mut parser = jiter::Jiter::new(&block[self.start as usize - 1..]);
                let text = parser.known_str().expect("the string was parsed when it was found");
                out.extend_from_slice(text.as_bytes());
            }
            _ => out.extend_from_slice(bytes),
        }
    }
}
