//! The server, asked over real connections.

use std::fs;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::thread;

use lamella_explorer::{Explorer, Subject, penguins};
use serde_json::{Value, json};

struct Client {
    port: u16,
    token: String,
}

struct Reply {
    status: u16,
    head: String,
    body: Vec<u8>,
}

impl Client {
    fn of_penguins() -> Self {
        let explorer = Explorer::bind(Subject::Parquet(penguins()), 0).unwrap();
        let address = explorer.address();
        thread::spawn(move || explorer.run());
        let (port, token) =
            address.strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
        Self { port: port.parse().unwrap(), token: token.trim_end_matches('/').into() }
    }

    fn send(&self, request: &str, headers: &str) -> Reply {
        let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        write!(stream, "{request} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").unwrap();
        let mut reply = Vec::new();
        stream.read_to_end(&mut reply).unwrap();
        let body = reply.split_off(reply.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(reply).unwrap();
        Reply { status: head[9..12].parse().unwrap(), head, body }
    }

    fn get(&self, path: &str) -> Reply {
        self.send(&format!("GET /{}/{path}", self.token), "Host: 127.0.0.1\r\n")
    }

    fn ask(&self, question: &str) -> Value {
        let reply = self.get(&format!("api/{question}"));
        assert_eq!(reply.status, 200, "{question}: {}", reply.body.escape_ascii());
        serde_json::from_slice(&reply.body).unwrap()
    }
}

#[test]
fn only_a_local_host_is_answered() {
    let client = Client::of_penguins();
    let status =
        |headers: &str| client.send(&format!("GET /{}/api/file", client.token), headers).status;
    for host in ["127.0.0.1:8000", "localhost:9", "LOCALHOST", "[::1]:8000"] {
        assert_eq!(status(&format!("Host: {host}\r\n")), 200, "{host}");
    }
    for host in
        ["a.example", "localhost.a.example:80", "127.0.0.1.a.example", "localhost:1@a.example", ""]
    {
        assert_eq!(status(&format!("Host: {host}\r\n")), 403, "{host}");
    }
    assert_eq!(status(""), 403);
    assert_eq!(status("Host: localhost\r\nHost: a.example\r\n"), 403);
}

#[test]
fn every_path_needs_this_run_s_token() {
    let client = Client::of_penguins();
    let other = Client::of_penguins();
    let send = |request: String| client.send(&request, "Host: localhost\r\n");
    let short = &client.token[..31];
    let long = format!("{}0", client.token);
    for token in ["", short, &long, &other.token] {
        for path in ["", "main.js", "api/file", "api/bytes"] {
            let reply = send(format!("GET /{token}/{path}"));
            assert_eq!(reply.status, 403, "/{token}/{path}");
            assert!(!reply.head.contains(&client.token));
        }
    }
    assert_eq!(send(format!("POST /{}/api/file", client.token)).status, 405);
    let redirect = send(format!("GET /{}", client.token));
    assert!(
        redirect.head.contains(&format!("Location: /{}/\r\n", client.token)),
        "{}",
        redirect.head
    );
}

#[test]
fn every_response_carries_the_policy() {
    let client = Client::of_penguins();
    let replies =
        ["", "main.js", "api/file", "api/bytes", "missing", "api/chunk"].map(|it| client.get(it));
    for Reply { head, .. } in replies.into_iter().chain([client.send("GET /", "")]) {
        assert!(
            head.contains("Content-Security-Policy: default-src 'none'; script-src 'self';"),
            "{head}"
        );
        assert!(!head.contains("unsafe-") && !head.contains("Access-Control"), "{head}");
        assert!(head.contains("nosniff") && head.contains("no-referrer"), "{head}");
    }
}

#[test]
fn no_other_file_is_served() {
    let client = Client::of_penguins();
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    for path in
        ["Cargo.toml", "../Cargo.toml", "%2e%2e/Cargo.toml", "views/../../Cargo.toml", manifest]
    {
        assert_eq!(client.get(path).status, 404, "{path}");
    }
    let own = include_bytes!("../penguins.parquet");
    assert_eq!(client.get(&format!("api/bytes?file={manifest}&path={manifest}")).body, own);
    assert_eq!(client.get("api/bytes?start=2996&count=100").body, b"PAR1");
}

#[test]
fn every_file_of_the_page_is_in_the_binary() {
    let client = Client::of_penguins();
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    let mut folders = vec![web.clone()];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                let name = path.strip_prefix(&web).unwrap().to_str().unwrap().replace('\\', "/");
                assert!(client.get(&name).body == fs::read(&path).unwrap(), "{name}");
            }
        }
    }
}

#[test]
fn a_byte_leads_to_its_page_its_entry_and_its_field() {
    let client = Client::of_penguins();
    let page = client.ask("page?group=1&column=1&page=1&start=10&count=1");
    let at = page["entries"][0]["value"]["bits"][0]["start"].as_u64().unwrap() / 8;
    assert_eq!(client.ask(&format!("entry?group=1&column=1&page=1&at={at}")), 10);

    let spot = client.ask(&format!("spot?at={}", page["page"]["body"]));
    assert_eq!([&spot["row_group"], &spot["column"], &spot["page"]], [1, 1, 1]);

    let name = client.ask("footer?path=1.1.2");
    assert_eq!(name["value"], "species");
    assert_eq!(client.ask(&format!("footer-path?at={}", name["bytes"]["start"])), json!([1, 1, 2]));
}

#[test]
fn numbers_out_of_range_give_an_answer_or_a_message() {
    let client = Client::of_penguins();
    let questions = "bytes strip spot key-values row-groups columns schema leaves chunks chunk pages \
                     page body entry footer footer-path rows bloom chart declared-order page-rows key-uses";
    let names =
        ["group", "column", "page", "at", "start", "count", "field", "fields", "path", "key"];
    for (question, odd) in questions.split_whitespace().flat_map(|it| names.map(|name| (it, name)))
    {
        for number in ["9999", "18446744073709551615", "-1"] {
            let query =
                names.map(|name| format!("{name}={}", if name == odd { number } else { "1" }));
            let Reply { status, body, .. } =
                client.get(&format!("api/{question}?{}", query.join("&")));
            assert!(status == 200 || status < 500 && !body.is_empty(), "{question} {odd}={number}");
        }
    }
}
