//! HTTP: who may ask, and what every response carries.

use std::borrow::Cow;
use std::io::{self, Cursor};
use std::net::{Ipv4Addr, TcpListener};
use std::thread;

use socket2::SockRef;
use tiny_http::{Header, Method, Request, Response, Server};

use crate::api::Api;
use crate::error::{Error, Result};
use crate::{Cells, Subject, assets};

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

/// What a response says.
pub(crate) struct Body {
    pub content_type: &'static str,
    pub bytes: Cow<'static, [u8]>,
}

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
    pub fn bind(subject: Subject, cells: Cells, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        // Connections inherit this. Without it, the end of a response waits 40 ms for an ACK.
        SockRef::from(&listener).set_tcp_nodelay(true)?;
        let random = || getrandom::u64().map_err(io::Error::other);
        Ok(Self {
            port: listener.local_addr()?.port(),
            server: Server::from_listener(listener, None).map_err(io::Error::other)?,
            token: format!("{:016x}{:016x}", random()?, random()?),
            api: Api::new(subject, cells),
        })
    }

    /// The address of the page, with the token.
    pub fn address(&self) -> String {
        format!("http://{}:{}/{}/", Ipv4Addr::LOCALHOST, self.port, self.token)
    }

    /// Answers requests until the listener fails. Each has a thread, so a scan holds up no click.
    pub fn run(&self) -> io::Result<()> {
        thread::scope(|scope| {
            loop {
                let request = self.server.recv()?;
                match self.admit(&request) {
                    Ok(path) => drop(scope.spawn(move || respond(request, self.answer(&path)))),
                    Err(refusal) => respond(request, Err(refusal)),
                }
            }
        })
    }

    /// What follows the token in the address of a request that may be answered.
    fn admit(&self, request: &Request) -> Result<String> {
        let mut hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
        if !hosts.next().is_some_and(|it| is_local(it.value.as_str())) || hosts.next().is_some() {
            return Err(Error::ForeignHost);
        }
        let url = request.url().trim_start_matches('/');
        let (token, path) = url.split_once('/').unzip();
        match request.method() {
            _ if !is_same(token.unwrap_or(url), &self.token) => Err(Error::NoToken),
            Method::Get | Method::Head => {
                path.map(Into::into).ok_or_else(|| Error::NoSlash(format!("/{url}/")))
            }
            _ => Err(Error::Method),
        }
    }

    fn answer(&self, path: &str) -> Result<Body> {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        match path.strip_prefix("api/") {
            Some(question) => self.api.answer(question, &serde_urlencoded::from_str(query)?),
            None => assets::get(path).ok_or(Error::NotFound),
        }
    }
}

/// Another name may be a web site's own, pointed at this machine. Another port may be a tunnel's.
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
    let status = answer.as_ref().map_or_else(Error::status, |_| 200);
    let location = if let Err(Error::NoSlash(to)) = &answer { Some(to.clone()) } else { None };
    let Body { content_type, bytes } = answer.unwrap_or_else(|error| Body {
        content_type: "text/plain; charset=utf-8",
        bytes: error.to_string().into_bytes().into(),
    });
    let headers = (HEADERS.into_iter().chain([("Content-Type", content_type)]))
        .chain(location.as_deref().map(|to| ("Location", to)))
        .map(|(name, value)| Header::from_bytes(name, value).expect("our headers are ASCII"));
    let len = Some(bytes.len());
    let response = Response::new(status.into(), headers.collect(), Cursor::new(bytes), len, None);
    // A browser that has gone elsewhere no longer listens.
    let _ = request.respond(response.with_chunked_threshold(usize::MAX));
}
