//! A web server on loopback that serves one file, as well or as badly as it is told.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// What to do with one request.
#[derive(Clone, Copy)]
pub enum Act {
    Serve,
    /// Serve it in ten pieces, with this pause before each.
    Trickle(Duration),
    /// Answer with this status, and quote the request as S3 does.
    Refuse(u16),
    /// Hang up halfway through the body.
    CutOff,
    IgnoreRange,
    /// Serve another file of the same size.
    Replaced,
    /// Serve it under this entity tag.
    Mirror(usize),
    /// Serve a file of the same size and another end, under another tag.
    StaleMirror,
    /// Serve it in chunks with no length, with a date in `UTC`, and with or without ranges.
    Chunked {
        has_ranges: bool,
    },
}

pub struct Mock {
    pub address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    /// `script` is given each request's number and its head, in lower case.
    pub fn start(
        file: Vec<u8>,
        script: impl Fn(usize, &str) -> Act + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock =
            Self { address: listener.local_addr().unwrap().to_string(), requests: Arc::default() };
        let shared = Arc::new((file, script, mock.requests.clone()));
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || {
                    let (file, script, requests) = &*shared;
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()))
                        .join("\n")
                        .to_lowercase();
                    let number = {
                        let mut requests = requests.lock().unwrap();
                        requests.push(head.clone());
                        requests.len() - 1
                    };
                    answer(&mut stream, file, &head, script(number, &head))
                });
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("http://{}/f.parquet", self.address)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(stream: &mut TcpStream, file: &[u8], head: &str, act: Act) -> io::Result<()> {
    let range = head.lines().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'));
    let range = range.map(|(first, last)| match (first.parse(), last.parse::<usize>().unwrap()) {
        (Ok(first), last) => first..file.len().min(last + 1),
        (_, suffix) => file.len().saturating_sub(suffix)..file.len(),
    });
    let refusal = format!("<Error><Code>Refused</Code><Request>{head}</Request></Error>");
    let (status, body, extra) = match (act, range) {
        (Act::Refuse(status), _) => (status, refusal.as_bytes(), String::new()),
        (Act::IgnoreRange | Act::Chunked { has_ranges: false }, _) | (_, None) => {
            (200, file, String::new())
        }
        (_, Some(range)) if range.is_empty() => (416, &[][..], String::new()),
        (_, Some(range)) => {
            let header = format!(
                "Content-Range: bytes {}-{}/{}\r\n",
                range.start,
                range.end - 1,
                file.len()
            );
            (206, &file[range], header)
        }
    };
    let len = body.len();
    if let Act::Chunked { .. } = act {
        let date = "Last-Modified: Tue, 02 Jan 2024 10:00:00 UTC";
        let framing = "Connection: close\r\nTransfer-Encoding: chunked";
        write!(stream, "HTTP/1.1 {status} \r\n{date}\r\n{extra}{framing}\r\n\r\n{len:x}\r\n")?;
        stream.write_all(body)?;
        return stream.write_all(b"\r\n0\r\n\r\n");
    }
    let tag = match act {
        Act::Mirror(number) => number.to_string(),
        Act::Replaced | Act::StaleMirror => "other".into(),
        _ => "first".into(),
    };
    let head = format!(
        "HTTP/1.1 {status} \r\nConnection: close\r\nETag: \"{tag}\"\r\n{extra}Content-Length: {len}\r\n\r\n"
    );
    stream.write_all(head.as_bytes())?;
    match act {
        Act::StaleMirror => stream.write_all(&vec![0; len]),
        Act::CutOff => stream.write_all(&body[..len / 2]),
        Act::Trickle(pause) => body.chunks(len.div_ceil(10)).try_for_each(|piece| {
            thread::sleep(pause);
            stream.write_all(piece)
        }),
        _ => stream.write_all(body),
    }
}
