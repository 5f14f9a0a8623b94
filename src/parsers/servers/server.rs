//! One running server, as a parser. It is a child of the worker that serves it, and ends with that.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::ServerKind;
use super::backend::Backend;
use super::config::{self, Config};
use super::http_message::Message;
use super::rule_vetting::Vetted;
use crate::model::{Component, Op, Reading, Request};
use crate::parsers::{Parser, Standard, worker};
use crate::strict::split;
use crate::whatwg::percent;

const START_PATIENCE: Duration = Duration::from_secs(10);

struct Server {
    kind: ServerKind,
    version: String,
    port: u16,
    /// The one host that an absolute target may have.
    site: String,
    /// The `Host` of any other request.
    host: String,
    child: RefCell<Child>,
    backend: Backend,
    connection: RefCell<Option<BufReader<TcpStream>>>,
}

/// Speaks the worker protocol for a server with the user's rules, or else one that denies a path.
pub(crate) fn serve(kind: ServerKind, rules: &str, site: &str, denied: Option<&str>) -> Result<()> {
    let server =
        Server::start(kind, &(denied.map(|path| kind.denial_of(path)).unwrap_or_default() + rules), site)?;
    let fields = [Component::Path, Component::Query, Component::Serialized, Component::Segments];
    Ok(worker::serve_fields(&server, &server.version, fields.into_iter().collect())?)
}

impl Server {
    fn start(kind: ServerKind, rules: &str, site: &str) -> Result<Self> {
        let program = kind.program().with_context(|| format!("{kind} is not installed"))?;
        let said = Command::new(&program).arg("-v").output()?;
        let said = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
        let version =
            said.split([' ', '/', '\n', '-']).find(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        // The folder goes as soon as the server is up, so not even `kill -9` leaves it behind.
        let (folder, backend) = (tempfile::Builder::new().prefix("urldiff-").tempdir()?, Backend::start()?);
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let vetted = match kind {
            // It takes no rules of the user's, so these are ours.
            ServerKind::Apache => Vetted::of_own(rules),
            _ => kind.vetted(rules, site, backend.port).map_err(|problems| anyhow!(problems.join("\n")))?,
        };
        let config = Config {
            folder: folder.path().to_str().context("the temporary folder's name is not UTF-8")?,
            port,
            backend: backend.port,
            rules: &vetted.rules,
            beside: &vetted.beside,
        };
        fs::write(folder.path().join(config::FILE), config.text(kind))?;
        let errors = folder.path().join("errors");
        let mut command = Command::new(program);
        command.args(config.arguments(kind)).env_clear().stdin(Stdio::null()).stdout(Stdio::null());
        let child = command.stderr(File::options().create(true).append(true).open(&errors)?).spawn()?.into();
        let server = Self {
            kind,
            version: version.unwrap_or("unknown").to_owned(),
            port,
            site: site.to_owned(),
            host: vetted.host.clone().unwrap_or(site.to_owned()),
            child,
            backend,
            connection: RefCell::default(),
        };
        let start = Instant::now();
        while server.ask(b"/").is_err() {
            if !server.is_running() || start.elapsed() > START_PATIENCE {
                bail!(
                    "{kind} does not start:\n{}",
                    config.with_own_lines(kind, &fs::read_to_string(errors)?)
                );
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(server)
    }

    fn is_running(&self) -> bool {
        matches!(self.child.borrow_mut().try_wait(), Ok(None))
    }

    /// The response, and the request that the backend got.
    fn ask(&self, target: &[u8]) -> io::Result<(Message, Option<Message>)> {
        // Once it has gone, its port may be another's.
        let connect = || match self.is_running() {
            true => TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).map(BufReader::new),
            false => Err(io::ErrorKind::NotConnected.into()),
        };
        let mut connection = self.connection.take().map_or_else(connect, Ok)?;
        self.backend.take();
        let host = if target.starts_with(b"/") { &self.host } else { &self.site };
        connection
            .get_mut()
            .write_all(&[b"GET ", target, b" HTTP/1.1\r\nHost: ", host.as_bytes(), b"\r\n\r\n"].concat())?;
        let response = Message::read(&mut connection)?;
        let has_end =
            response.header("content-length").is_some() || response.first_line.starts_with(b"HTTP/1.1 204");
        let stays_open = has_end && response.header("connection") != Some(b"close");
        self.connection.replace(stays_open.then_some(connection));
        Ok((response, self.backend.take()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.get_mut().kill();
        let _ = self.child.get_mut().wait();
    }
}

impl Parser for Server {
    fn name(&self) -> &str {
        self.kind.name()
    }

    fn version(&self) -> &str {
        &self.version
    }

    fn standard(&self) -> Standard {
        Standard::RequestTarget
    }

    /// HAProxy decodes nothing.
    fn supports(&self, op: Op) -> bool {
        op == Op::Parse || op == Op::Target && self.kind != ServerKind::Haproxy
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        // A line end would start a second request. A target that names another host is never sent.
        let is_target =
            request.input.starts_with(b"/") || split::after_origin(request.input, &self.site).is_some();
        if !is_target || request.input.iter().any(|byte| b"\r\n".contains(byte)) {
            return Reading::skipped();
        }
        // The server may have closed the connection since the last request.
        let forwarded = match self.ask(request.input).or_else(|_| self.ask(request.input)) {
            Ok((_, Some(forwarded))) => forwarded,
            Ok((response, None)) => {
                return Reading::rejected(request, String::from_utf8_lossy(&response.first_line));
            }
            Err(_) if self.is_running() => return Reading::rejected(request, "it closes the connection"),
            // Its death is the worker's, which makes it a finding and starts both again.
            Err(_) => std::process::exit(1),
        };
        let header = |name| forwarded.header(name).unwrap_or_default();
        let path = match self.kind {
            ServerKind::Nginx => forwarded.body.clone(),
            ServerKind::Apache => percent::decode(header("x-escaped")).into(),
            ServerKind::Haproxy => hex::decode(header("x-hex")).unwrap_or_default(),
        };
        if request.op == Op::Target {
            return Reading::accepted().with_segments(path.split(|&byte| byte == b'/').skip(1));
        }
        let (_, query) = split::cut(forwarded.target(), memchr::memchr(b'?', forwarded.target()));
        Reading::accepted()
            .with(Component::Path, Some(path))
            .with(Component::Query, query)
            .with(Component::Serialized, Some(forwarded.target()))
    }
}
