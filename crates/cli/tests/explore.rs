//! `lamella explore` as a command. The page has its own tests, in a browser.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use common::{lamella, stderr};

/// The response to one question, asked at the address that the command prints first.
fn ask(args: &[&str], question: &str) -> String {
    let mut command = lamella(&[&["explore", "--no-open"], args].concat());
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let response = get(server.stdout.take().unwrap(), question);
    server.kill().unwrap();
    server.wait().unwrap();
    response.unwrap_or_else(|| panic!("{args:?} gave no answer"))
}

fn get(stdout: impl Read, question: &str) -> Option<String> {
    let address = BufReader::new(stdout).lines().next()?.ok()?;
    let (host, token) = address.strip_prefix("http://")?.split_once('/')?;
    let mut stream = TcpStream::connect(host).ok()?;
    write!(stream, "GET /{token}api/{question} HTTP/1.0\r\nHost: {host}\r\n\r\n").ok()?;
    std::io::read_to_string(stream).ok()
}

#[test]
fn it_serves_the_file_or_else_the_penguins() {
    assert!(ask(&[], "file").contains(r#""name":"penguins.parquet","size":3000"#));
    assert!(ask(&[], "rows?count=1").contains(r#""cells":["Adelie"]"#));
    assert!(ask(&["int96.pyarrow.parquet"], "file").contains("int96.pyarrow.parquet"));
}

#[cfg(unix)]
#[test]
fn the_browser_gets_a_private_file_and_not_the_token() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    for ending in ["visit", "-TERM", "-KILL"] {
        let folder = tempfile::TempDir::new().unwrap();
        let pipe = folder.path().join("browser.arguments");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let script = folder.path().join("record");
        let record = format!("printf '#!/bin/sh\\necho \"$@\" > {}\\n' > $0", pipe.display());
        // Another process writes the script, so that no thread here holds it open when it is run.
        assert!(Command::new("sh").args(["-c", &record]).arg(&script).status().unwrap().success());
        fs::set_permissions(&script, fs::Permissions::from_mode(0o700)).unwrap();

        let mut command = lamella(&["explore"]);
        command.env("BROWSER", &script).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = command.spawn().unwrap();
        let mut address = String::new();
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let arguments = fs::read_to_string(&pipe).unwrap();
        let page = arguments.trim();
        assert!(fs::read_to_string(page).unwrap().contains(address.trim()), "{page}");
        assert_eq!(fs::metadata(page).unwrap().permissions().mode() & 0o077, 0);

        if ending == "visit" {
            assert!(get(address.as_bytes(), "file").unwrap().contains("penguins"));
            server.kill().unwrap();
        } else {
            let kill = format!("kill {ending} {}", server.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        server.wait().unwrap();
        let is_gone = (0..3000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            !fs::exists(page).unwrap()
        });
        assert!(is_gone, "{ending}");
    }
}

#[test]
fn a_missing_file_and_a_taken_port_are_named() {
    assert!(stderr(&["explore", "--no-open", "missing.parquet"], 1).contains("missing.parquet"));
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let message = stderr(&["explore", "--no-open", "--port", &port], 1);
    assert!(message.contains(&format!("cannot listen on port {port}")), "{message}");
}
