use std::path::PathBuf;

use clap::Parser;

/// The options of `cargo xtask conformance`, which describes them.
#[derive(Parser)]
pub struct Options {
    #[arg(long)]
    pub corpus: Option<PathBuf>,
    #[arg(long, default_value = "")]
    pub only: String,
    #[arg(long)]
    pub huge: bool,
    /// Print the digest of an Arrow IPC stream on standard input, for answers.toml
    #[arg(long, exclusive = true)]
    pub digest: bool,
}
