/// Why bytes are not a usable Bloom filter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum Error {
    #[error("the Bloom filter's header is damaged: {0}")]
    Header(#[from] lamella_thrift_compact::Error),
    #[error("the Bloom filter has an unknown algorithm, hash or compression")]
    Unsupported,
    #[error("a Bloom filter of {0} bytes is not one or more blocks of 32")]
    Size(i64),
    #[error("the Bloom filter is shorter than its header says")]
    Truncated,
}
