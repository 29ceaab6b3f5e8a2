use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, ExitCode};

use anyhow::{Context, Result};
use lamella_explorer::{Explorer, Subject};
use tempfile::TempPath;

use crate::input::Input;
use crate::inspection::{one_file, without_footer};
use crate::terminal;

const FILE: &str = "A Parquet file or URL [default: a sample of penguins]";

/// Look inside a file in the browser, from its row groups down to its bits
#[derive(clap::Args)]
#[command(
    mut_arg("files", |file| one_file(file).required(false).help(FILE)),
    after_help = "Examples:
  lamella explore
  lamella explore trips.parquet --port 8080 --no-open"
)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Listen on this port of 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let subject = subject(&args.input)?;
    let port = args.port.unwrap_or(0);
    let explorer =
        Explorer::bind(subject, port).with_context(|| format!("cannot listen on port {port}"))?;
    writeln!(io::stdout(), "{}", explorer.address())?;
    let mut redirect = None;
    if !args.no_open {
        redirect = open_browser(&explorer).ok();
        let advice = match redirect {
            Some(_) => "If no page appears, open this address in a browser.",
            None => "No browser could be started. Open this address in one.",
        };
        writeln!(io::stderr(), "{advice}")?;
    }
    writeln!(io::stderr(), "Press Ctrl+C to stop.")?;
    explorer.run_with(|| drop(redirect))?;
    Ok(ExitCode::SUCCESS)
}

/// A private file that sends a browser on to the explorer. It is deleted when this is dropped.
struct Redirect {
    path: TempPath,
    /// Deletes the file if this process ends first.
    watcher: Option<Child>,
}

/// Other users can list a browser's arguments, and the address holds the token. So the browser is
/// given a file that only this user can read.
fn open_browser(explorer: &Explorer) -> Result<Redirect> {
    let mut file = tempfile::Builder::new().prefix("lamella-").suffix(".html").tempfile()?;
    let watcher = delete_on_exit(file.path());
    file.write_all(explorer.redirect_page().as_bytes())?;
    let redirect = Redirect { path: file.into_temp_path(), watcher };
    opener::open_browser(&redirect.path)?;
    Ok(redirect)
}

/// Starts a shell that deletes `path` once its input closes. That happens however this process
/// ends, which for a server is by a signal.
#[cfg(unix)]
fn delete_on_exit(path: &Path) -> Option<Child> {
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let mut shell = Command::new("sh");
    shell.args(["-c", r#"read -r line; rm -f -- "$0""#]).arg(path);
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, it does not get the terminal's Ctrl+C.
    shell.process_group(0).spawn().ok()
}

#[cfg(not(unix))]
fn delete_on_exit(_: &Path) -> Option<Child> {
    None
}

impl Drop for Redirect {
    fn drop(&mut self) {
        // Waiting closes the shell's input, and so ends it.
        if let Some(watcher) = &mut self.watcher {
            let _ = watcher.wait();
        }
    }
}

fn subject(input: &Input) -> Result<Subject> {
    if input.files.is_empty() {
        return Ok(Subject::Parquet(lamella_explorer::penguins()));
    }
    let error = match input.open() {
        Ok(file) => return Ok(Subject::Parquet(file)),
        Err(error) => error,
    };
    let Some(source) = without_footer(&error) else { return Err(error) };
    let problem = crate::failure::message(&error);
    writeln!(io::stderr(), "warning: {}", terminal::escape_lines(&problem))?;
    Ok(Subject::Unreadable { source, problem })
}
