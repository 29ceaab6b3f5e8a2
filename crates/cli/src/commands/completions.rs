use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(lamella completions bash)")]
pub struct Args {
    /// The shell that will run the script
    shell: clap_complete::Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<ExitCode> {
    // The generator panics if it cannot write, so it is not handed a pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "lamella", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
