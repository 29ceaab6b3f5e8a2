//! HTTP: who may ask, and what every response carries.

use std::io::{self, Cursor};
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use socket2::SockRef;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::api::Api;
use crate::assets;
use crate::body::Body;
use crate::error::{Error, Result};
use crate::subject::Subject;

const HEADERS: [(&str, &str); 5] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    // The token is in the address, and the file's data in the bodies.
    ("Referrer-Policy", "no-referrer"),
    ("Cache-Control", "no-store"),
];

/// A server that is listening.
pub struct Explorer {
    server: Server,
    port: u16,
    /// The first part of every path, so that relative addresses carry it.
    token: String,
    api: Api,
}

impl Explorer {
    /// Listens on 127.0.0.1 at `port`, or at a free one if that is 0.
    pub fn bind(subject: Subject, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        // Connections inherit this. Without it, the end of a response waits 40 ms for an ACK.
        SockRef::from(&listener).set_tcp_nodelay(true)?;
        let random = || getrandom::u64().map_err(io::Error::other);
        Ok(Self {
            port: listener.local_addr()?.port(),
            server: Server::from_listener(listener, None).map_err(io::Error::other)?,
            token: format!("{:016x}{:016x}", random()?, random()?),
            api: Api::new(subject),
        })
    }

    /// The address of the page, with the token.
    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.token)
    }

    /// An HTML page that sends the browser on to [`address`](Self::address).
    ///
    /// Other users of a machine can list a program's arguments. So a browser should be given the
    /// path of a private file that holds this page, and never the address itself.
    pub fn redirect_page(&self) -> String {
        let address = self.address();
        format!(
            r#"<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={address}">
<title>Lamella</title>
<a href="{address}">Open the explorer</a>
"#
        )
    }

    /// Answers requests until the listener fails. Each has a thread, so a scan holds up no click.
    pub fn run(&self) -> io::Result<()> {
        self.run_with(|| {})
    }

    /// Like [`run`](Self::run), but calls `on_arrival` at the first request that has the token.
    pub fn run_with(&self, on_arrival: impl FnOnce()) -> io::Result<()> {
        let mut on_arrival = Some(on_arrival);
        thread::scope(|scope| {
            loop {
                let request = self.server.recv()?;
                match self.admit(&request) {
                    Ok(path) => {
                        if let Some(on_arrival) = on_arrival.take() {
                            on_arrival();
                        }
                        scope.spawn(move || respond(request, self.answer(&path)));
                    }
                    Err(refusal) => respond(request, Err(refusal)),
                }
            }
        })
    }

    /// What follows the token in the address of a request that may be answered.
    fn admit(&self, request: &Request) -> Result<String> {
        let hosts: Vec<_> = request.headers().iter().filter(|it| it.field.equiv("Host")).collect();
        if !matches!(hosts[..], [host] if is_local(host.value.as_str())) {
            return Err(Error::ForeignHost);
        }
        let url = request.url().trim_start_matches('/');
        let (token, path) = url.split_once('/').unzip();
        if !is_same(token.unwrap_or(url), &self.token) {
            return Err(Error::NoToken);
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return Err(Error::Method);
        }
        path.map(Into::into).ok_or_else(|| Error::NoSlash(format!("/{url}/")))
    }

    fn answer(&self, path: &str) -> Result<Body> {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        match path.strip_prefix("api/") {
            Some(question) => self.api.answer(question, &serde_urlencoded::from_str(query)?),
            None => assets::get(path).ok_or(Error::NotFound),
        }
    }
}

/// Whether a `Host` header names this machine. Any other name may be a web site's own, pointed at
/// this machine to read the answers. The port may differ from ours, as it does through a tunnel.
fn is_local(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = name.map_or(host, |(name, _)| name);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
}

/// Takes as long wherever the first difference is.
fn is_same(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |seen, (a, b)| seen | a ^ b) == 0
}

fn respond(request: Request, answer: Result<Body>) {
    let header = |name, value| Header::from_bytes(name, value).expect("our headers are ASCII");
    let mut headers: Vec<_> = HEADERS.iter().map(|&(name, value)| header(name, value)).collect();
    if let Err(Error::NoSlash(location)) = &answer {
        headers.push(Header::from_bytes("Location", location.as_str()).expect("a token is ASCII"));
    }
    let status = answer.as_ref().map_or_else(Error::status, |_| 200);
    let body = answer.unwrap_or_else(|error| Body::text(error.to_string()));
    headers.push(header("Content-Type", body.content_type));
    let len = body.bytes.len();
    let response = Response::new(status.into(), headers, Cursor::new(body.bytes), Some(len), None);
    // A browser that has gone elsewhere no longer listens.
    let _ = request.respond(response.with_chunked_threshold(usize::MAX));
}
