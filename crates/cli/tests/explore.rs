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

#[test]
fn a_missing_file_and_a_taken_port_are_named() {
    assert!(stderr(&["explore", "--no-open", "missing.parquet"], 1).contains("missing.parquet"));
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let message = stderr(&["explore", "--no-open", "--port", &port], 1);
    assert!(message.contains(&format!("cannot listen on port {port}")), "{message}");
}
