//! A server on loopback with one bucket, `b`. It speaks enough of the protocols of S3, Google Cloud
//! Storage, Azure Blob Storage and the Hugging Face Hub to list, read, write and delete.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

const DATE: &str = "Tue, 02 Jan 2024 10:00:00 GMT";
/// The parts of an upload are kept under keys that start so, after all the others.
const PART: &str = "~part";
/// The Hub's listings come in pages of this many files.
const PAGE: usize = 2;

#[derive(Clone)]
pub struct StoreMock {
    pub endpoint: String,
    pub objects: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    /// The head of each request, in lower case.
    pub requests: Arc<Mutex<Vec<String>>>,
}

struct Request {
    method: String,
    path: String,
    query: BTreeMap<String, String>,
    range: Option<String>,
    body: Vec<u8>,
}

/// A status, further header lines, and a body.
type Reply = (u16, String, Vec<u8>);

impl StoreMock {
    pub fn start<'a>(objects: impl IntoIterator<Item = (&'a str, Vec<u8>)>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let objects = objects.into_iter().map(|(key, bytes)| (key.to_owned(), bytes));
        let mock = Self {
            endpoint: format!("http://{}", listener.local_addr().unwrap()),
            objects: Arc::new(Mutex::new(objects.collect())),
            requests: Arc::default(),
        };
        let server = mock.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let _ = server.serve(stream);
            }
        });
        mock
    }

    pub fn keys(&self) -> Vec<String> {
        self.objects.lock().unwrap().keys().cloned().collect()
    }

    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        let request = self.read_request(&stream)?;
        let is_head = request.method == "HEAD";
        let (status, headers, body) = self.answer(request);
        let common = format!("Connection: close\r\nETag: \"1\"\r\nLast-Modified: {DATE}");
        let len = body.len();
        write!(stream, "HTTP/1.1 {status} \r\n{common}\r\n{headers}Content-Length: {len}\r\n\r\n")?;
        stream.write_all(if is_head { &[] } else { &body })
    }

    fn read_request(&self, stream: &TcpStream) -> io::Result<Request> {
        let mut reader = BufReader::new(stream);
        let lines = reader.by_ref().lines().map_while(Result::ok);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let head = lines.join("\n").to_lowercase();
        let header =
            |name| head.lines().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
        let mut body = vec![0; header("content-length: ").map_or(0, |len| len.parse().unwrap())];
        reader.read_exact(&mut body)?;

        let words: Vec<_> = lines.first().ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').collect();
        let (path, query) = words[1].split_once('?').unwrap_or((words[1], ""));
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let query = pairs.map(|(name, value)| (name.to_owned(), decode(value))).collect();
        let range = header("range: bytes=");
        self.requests.lock().unwrap().push(head);
        Ok(Request { method: words[0].to_owned(), path: decode(path), query, range, body })
    }

    fn answer(&self, request: Request) -> Reply {
        let mut objects = self.objects.lock().unwrap();
        if let Some(folder) = request.path.strip_prefix("/api/datasets/me/b/tree/main") {
            return self.list_as_hub(&objects, folder.trim_start_matches('/'), &request);
        }
        let in_hub = request.path.strip_prefix("/datasets/me/b/resolve/main/");
        let key = in_hub.or(request.path.strip_prefix("/b/")).unwrap_or_default();
        match (request.method.as_str(), objects.get(key)) {
            ("GET", _) if key.is_empty() => list_as_bucket(&objects, &request),
            ("PUT", _) if key.contains("refused") => (403, String::new(), Vec::new()),
            ("POST", _) if !request.query.contains_key("uploadId") => {
                (200, String::new(), b"<Result><UploadId>1</UploadId></Result>".to_vec())
            }
            ("PUT", _) if request.query.contains_key("partNumber") => {
                objects.insert(format!("{PART}{:0>5}", request.query["partNumber"]), request.body);
                (200, String::new(), Vec::new())
            }
            ("POST" | "DELETE", _) if request.query.contains_key("uploadId") => {
                let parts = objects.split_off(PART);
                if request.method == "POST" {
                    objects
                        .insert(key.to_owned(), parts.into_values().collect::<Vec<_>>().concat());
                }
                (200, String::new(), b"<Result><ETag>1</ETag></Result>".to_vec())
            }
            ("PUT", _) => {
                objects.insert(key.to_owned(), request.body);
                (200, String::new(), Vec::new())
            }
            ("DELETE", _) => {
                objects.remove(key);
                (204, String::new(), Vec::new())
            }
            (_, Some(bytes)) => read(bytes, request.range.as_deref()),
            (_, None) => (404, String::new(), Vec::new()),
        }
    }

    fn list_as_hub(
        &self,
        objects: &BTreeMap<String, Vec<u8>>,
        folder: &str,
        request: &Request,
    ) -> Reply {
        let start = request.query.get("cursor").map_or(0, |cursor| cursor.parse().unwrap());
        let files = objects.iter().filter(|(key, _)| key.starts_with(folder)).skip(start);
        let describe = |(path, bytes): (&String, &Vec<u8>)| serde_json::json!({ "type": "file", "path": path, "size": bytes.len() });
        let page: Vec<_> = files.take(PAGE).map(describe).collect();
        let next =
            format!("{}{}?recursive=true&cursor={}", self.endpoint, request.path, start + PAGE);
        let link = if page.len() == PAGE {
            format!("Link: <{next}>; rel=\"next\"\r\n")
        } else {
            String::new()
        };
        (200, link, serde_json::to_vec(&page).unwrap())
    }
}

/// Decodes the percent escapes of ASCII characters.
fn decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut decoded = pieces.next().unwrap().to_owned();
    for piece in pieces {
        decoded.push(u8::from_str_radix(&piece[..2], 16).unwrap().into());
        decoded.push_str(&piece[2..]);
    }
    decoded
}

fn list_as_bucket(objects: &BTreeMap<String, Vec<u8>>, request: &Request) -> Reply {
    let is_azure = request.query.contains_key("restype");
    let prefix = request.query.get("prefix").map_or("", String::as_str);
    let mut items = String::new();
    for (key, bytes) in objects.iter().filter(|(key, _)| key.starts_with(prefix)) {
        let size = bytes.len();
        items += &if is_azure {
            format!(
                "<Blob><Name>{key}</Name><Properties><Last-Modified>{DATE}</Last-Modified>\
                 <Content-Length>{size}</Content-Length><Content-Type>a/b</Content-Type>\
                 </Properties></Blob>"
            )
        } else {
            format!(
                "<Contents><Key>{key}</Key><Size>{size}</Size>\
                 <LastModified>2024-01-02T10:00:00Z</LastModified></Contents>"
            )
        };
    }
    let xml = if is_azure {
        format!("<EnumerationResults><Blobs>{items}</Blobs></EnumerationResults>")
    } else {
        format!("<ListBucketResult>{items}</ListBucketResult>")
    };
    (200, String::new(), xml.into())
}

fn read(bytes: &[u8], range: Option<&str>) -> Reply {
    let Some((first, last)) = range.and_then(|range| range.split_once('-')) else {
        return (200, String::new(), bytes.to_vec());
    };
    let len = bytes.len();
    let last: usize = last.parse().unwrap();
    let range =
        first.parse().map_or(len.saturating_sub(last)..len, |first| first..len.min(last + 1));
    if range.is_empty() {
        return (416, String::new(), Vec::new());
    }
    let header = format!("Content-Range: bytes {}-{}/{len}\r\n", range.start, range.end - 1);
    (206, header, bytes[range].to_vec())
}
