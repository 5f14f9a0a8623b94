//! What the well-known schemes ask of a URI beyond the generic syntax.

use super::ErrorKind;
use super::parts::Parts;

#[derive(Clone, Copy, PartialEq)]
enum Authority {
    Forbidden,
    /// If there is one, it has only a host, which may be empty.
    HostOnly,
    Optional,
    /// It must name a host, and cannot have a userinfo.
    Server,
    /// It must name a host.
    Login,
}

pub(super) struct Shape {
    default_port: Option<u16>,
    authority: Authority,
    pub path_fits: fn(&str) -> bool,
    has_query: bool,
    has_fragment: bool,
}

impl Shape {
    /// The first component, apart from the path, that the scheme lacks or forbids.
    pub(super) fn misfit<'a>(&self, parts: &Parts<'a>) -> Option<(&'a [u8], ErrorKind)> {
        let needs_host = matches!(self.authority, Authority::Server | Authority::Login);
        if needs_host && parts.host.is_none_or(<[u8]>::is_empty) {
            return Some((parts.host.unwrap_or(parts.path), ErrorKind::MissingHost));
        }
        let allowed = [
            (parts.userinfo, matches!(self.authority, Authority::Login | Authority::Optional)),
            (parts.host, self.authority != Authority::Forbidden),
            (parts.port, self.authority != Authority::HostOnly),
            (parts.query, self.has_query),
            (parts.fragment, self.has_fragment),
        ];
        let unexpected =
            allowed.into_iter().filter(|(_, is_allowed)| !is_allowed).find_map(|(part, _)| part)?;
        Some((unexpected, ErrorKind::UnexpectedComponent))
    }
}

pub(super) fn shape(scheme: &str) -> Option<Shape> {
    let server = |port| Shape {
        default_port: Some(port),
        authority: Authority::Server,
        path_fits: |_| true,
        has_query: true,
        has_fragment: true,
    };
    let login = |port| Shape { authority: Authority::Login, has_query: false, ..server(port) };
    Some(match scheme.to_ascii_lowercase().as_str() {
        // RFC 9110, sections 4.2.1 to 4.2.4
        "http" => server(80),
        "https" => server(443),
        // RFC 6455, section 3
        "ws" => Shape { has_fragment: false, ..server(80) },
        "wss" => Shape { has_fragment: false, ..server(443) },
        // RFC 2326, section 3.2
        "rtsp" | "rtspu" => server(554),
        // RFC 1738, section 3.2
        "ftp" => login(21),
        // RFC 4248, section 2
        "telnet" => Shape { path_fits: |path| path.is_empty() || path == "/", ..login(23) },
        // RFC 5538, section 2
        "news" => Shape {
            authority: Authority::Optional,
            path_fits: |path| !path.trim_start_matches('/').is_empty(),
            ..login(119)
        },
        // RFC 8089, section 2
        "file" => Shape {
            default_port: None,
            authority: Authority::HostOnly,
            path_fits: |path| path.starts_with('/'),
            ..login(0)
        },
        // RFC 6068, section 2
        "mailto" => Shape {
            default_port: None,
            authority: Authority::Forbidden,
            path_fits: |path| {
                path.is_empty() || !path.contains('/') && path.split(',').all(|address| address.contains('@'))
            },
            ..server(0)
        },
        _ => return None,
    })
}

/// The default port of http, https, ws, wss, ftp, news, telnet, rtsp or rtspu, in any case.
///
/// ```
/// assert_eq!(urldiff::strict::default_port("RTSP"), Some(554));
/// ```
pub fn default_port(scheme: &str) -> Option<u16> {
    shape(scheme)?.default_port
}
