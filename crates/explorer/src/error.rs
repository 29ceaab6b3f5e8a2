pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request is not answered. The page shows the message.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("The explorer answers only at 127.0.0.1 or localhost.")]
    ForeignHost,
    #[error("This address lacks the token. Use the one that lamella explore printed.")]
    NoToken,
    #[error("The explorer only answers GET requests.")]
    Method,
    #[error("The page is at {0}")]
    NoSlash(String),
    #[error("There is no such page.")]
    NotFound,
    #[error("The address is malformed: {0}")]
    Query(#[from] serde_urlencoded::de::Error),
    #[error("The address lacks a valid {0}.")]
    Missing(&'static str),
    #[error("The file has no footer that can be read.")]
    NoFooter,
    #[error(transparent)]
    Inspect(#[from] lamella_inspect::Error),
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Filter(#[from] lamella::predicate::Error),
    #[error(transparent)]
    Compare(#[from] lamella_writer::compare::Error),
    #[error(transparent)]
    Cells(#[from] lamella::arrow_schema::ArrowError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Error {
    pub fn status(&self) -> u16 {
        match self {
            Self::NoSlash(_) => 307,
            Self::Query(_) | Self::Missing(_) => 400,
            Self::ForeignHost | Self::NoToken => 403,
            Self::NotFound => 404,
            Self::Method => 405,
            _ => 422,
        }
    }
}
