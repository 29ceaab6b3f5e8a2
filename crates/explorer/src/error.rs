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
    #[error("The file cannot be shown: {0}. Run lamella explore again to see it as it is now.")]
    Changed(std::io::Error),
    #[error(transparent)]
    Inspect(#[from] lamella_inspect::Error),
    #[error(transparent)]
    Read(#[from] lamella::Error),
    #[error(transparent)]
    Filter(#[from] lamella::predicate::Error),
    #[error(transparent)]
    Compare(#[from] lamella_writer::compare::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
}

impl Error {
    /// The page tells a changed file and a missing key from other failures by this.
    pub fn status(&self) -> u16 {
        match self {
            Self::NoSlash(_) => 307,
            Self::Query(_) | Self::Missing(_) => 400,
            Self::ForeignHost | Self::NoToken => 403,
            Self::NotFound => 404,
            Self::Method => 405,
            Self::Changed(_) => 409,
            _ if self.needs_key() => 423,
            _ => 422,
        }
    }

    fn needs_key(&self) -> bool {
        match self {
            Self::Inspect(error) => error.needs_key(),
            Self::Read(error) | Self::Compare(lamella_writer::compare::Error::Read(error)) => {
                error.needs_key()
            }
            _ => false,
        }
    }
}
