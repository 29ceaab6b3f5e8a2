/// Which page of a chunk.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Position {
    /// Its number, counting a dictionary page.
    pub number: u64,
    /// Where its header starts in the file.
    pub offset: u64,
}
