//! What becomes of one directive of nginx.

use super::vetted::{EXTERNAL, is_listed, unknown};

/// They have no bearing on which target is forwarded.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "absolute_redirect", "access_log", "add_header", "add_trailer", "aio", "alias", "autoindex*", "brotli*", "charset*",
    "chunked_transfer_encoding", "client_*", "daemon", "default_type", "directio", "empty_gif", "error_log", "etag", "events",
    "expires", "gunzip", "gzip*", "http2*", "http3*", "if_modified_since", "ignore_invalid_headers", "index", "keepalive_*",
    "large_client_header_buffers", "limit_conn*", "limit_rate*", "limit_req*", "lingering_*", "listen", "log_*", "map_hash_*",
    "more_clear_headers", "more_set_headers", "open_file_cache*", "open_log_file_cache", "output_buffers", "pcre_jit", "pid",
    "port_in_redirect", "proxy_bind", "proxy_buffer*", "proxy_busy_buffers_size", "proxy_cache*", "proxy_connect_timeout",
    "proxy_cookie_*", "proxy_headers_hash_*", "proxy_hide_header", "proxy_http_version", "proxy_ignore_*",
    "proxy_intercept_errors", "proxy_max_temp_file_size", "proxy_next_upstream*", "proxy_no_cache", "proxy_pass_header",
    "proxy_pass_request_*", "proxy_read_timeout", "proxy_redirect", "proxy_request_buffering", "proxy_send_timeout",
    "proxy_set_header", "proxy_socket_keepalive", "proxy_ssl_*", "proxy_temp_*", "quic_*", "real_ip_*",
    "reset_timedout_connection", "resolver*", "rewrite_log", "root", "send_timeout", "sendfile*", "server_name*",
    "server_tokens", "set_real_ip_from", "ssl*", "stub_status", "sub_filter*", "tcp_*", "types*", "underscores_in_headers",
    "upstream", "user", "variables_hash_*", "worker_*",
];
/// Files that come with nginx or certbot, and hold only such directives.
const HARMLESS_FILES: &[&str] = &["mime.types", "proxy_params", "options-ssl-nginx.conf"];
const KEPT: &[&str] = &[
    "break",
    "error_page",
    "if",
    "internal",
    "limit_except",
    "location",
    "merge_slashes",
    "recursive_error_pages",
    "return",
    "rewrite",
    "satisfy",
    "set",
];
/// The client comes from outside, by https. Each has a map that gives its value.
pub(super) const SEEMING: [(&str, &str); 3] =
    [("remote_addr", "1.2.3.4"), ("scheme", "https"), ("https", "on")];
/// On loopback they would not have their real values.
const UNKNOWN_VARIABLES: &[&str] =
    &["ssl_*", "geoip*", "server_port", "server_addr", "binary_remote_addr", "realip_*"];

pub(super) enum Fate {
    Dropped,
    /// With these words, and what the user must know about them.
    Kept(Vec<String>, Option<&'static str>),
}

pub(super) fn fate(words: &[String]) -> Result<Fate, String> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let as_modelled = |words: &[&str], note| Ok(Fate::Kept(with_seeming_variables(words)?, note));
    match words[..] {
        ["ssl_verify_client", "on"] => {
            Err("no request gets in without a client certificate; leave this out to audit one that has it"
                .to_owned())
        }
        ["set_real_ip_from", "0.0.0.0/0" | "::/0"] => {
            Err("with this, any client names its own address, so a rule about addresses keeps nobody out"
                .to_owned())
        }
        ["include", file] if HARMLESS_FILES.contains(&file.rsplit('/').next().unwrap_or(file)) => {
            Ok(Fate::Dropped)
        }
        ["include", ..] => {
            Err("`include` names a file, which is never read; paste its text in its place".to_owned())
        }
        ["proxy_pass", url] => {
            as_modelled(&["proxy_pass", &format!("http://backend{}", path_of_upstream(url)?)], None)
        }
        [verb @ ("allow" | "deny"), "all" | "0.0.0.0/0"] => as_modelled(&[verb, "all"], None),
        // To drop it would let the rules of the outer block in.
        [verb @ ("allow" | "deny"), _] => as_modelled(&[verb, "192.0.2.1"], Some(EXTERNAL)),
        ["auth_basic", "off"] => as_modelled(&words, None),
        ["auth_basic", _] => as_modelled(&["auth_basic", "closed"], Some(EXTERNAL)),
        ["auth_basic_user_file", _] => as_modelled(&["auth_basic_user_file", "none"], None),
        ["try_files", _, .., fallback] => {
            as_modelled(&["try_files", "none", fallback], Some("No file of `try_files` is taken to exist."))
        }
        ["if", ..]
            if words
                .iter()
                .any(|word| matches!(word.trim_start_matches(['(', '!']), "-f" | "-d" | "-e" | "-x")) =>
        {
            Err("this `if` tests a file; `try_files` can be modelled".to_owned())
        }
        // Where a redirect goes does not matter.
        ["return", code, _] => as_modelled(&["return", code], None),
        [name, ..] if is_listed(name, KEPT) => as_modelled(&words, None),
        [name, ..] if is_listed(name, DROPPED) => Ok(Fate::Dropped),
        [name, ..] if name.ends_with("_pass") => {
            Err(format!("`{name}` cannot be modelled: only `proxy_pass` forwards HTTP"))
        }
        _ => Err(unknown(words[0])),
    }
}

/// What follows the host. A variable there must not be able to become part of the host.
fn path_of_upstream(url: &str) -> Result<&str, String> {
    let problem = || {
        "this `proxy_pass` takes its host from a variable, which may hold a path too; write the host out"
            .to_owned()
    };
    let rest = url.strip_prefix("http://").or(url.strip_prefix("https://")).ok_or_else(problem)?;
    let path = match rest.strip_prefix("unix:") {
        Some(socket) => socket.split_once(':').map_or("", |(_, path)| path),
        None => &rest[rest.find(['/', '$']).unwrap_or(rest.len())..],
    };
    let is_path = path.is_empty()
        || path.starts_with('/')
        || matches!(variables(path).next(), Some("request_uri" | "uri")) && path.starts_with('$');
    if is_path && path.len() < rest.len() { Ok(path) } else { Err(problem()) }
}

fn variables(word: &str) -> impl Iterator<Item = &str> {
    word.split('$').skip(1).map(|rest| {
        let rest = rest.trim_start_matches('{');
        &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())]
    })
}

pub(super) fn with_seeming_variables(words: &[&str]) -> Result<Vec<String>, String> {
    let rewrite = |word: &&str| {
        let mut pieces: Vec<String> = word.split('$').map(str::to_owned).collect();
        for (piece, name) in pieces.iter_mut().skip(1).zip(variables(word)) {
            if is_listed(name, UNKNOWN_VARIABLES) {
                return Err(format!("`${name}` cannot be modelled: it depends on the real connection"));
            }
            if SEEMING.iter().any(|(seeming, _)| *seeming == name) {
                *piece = piece.replacen(name, &format!("seeming_{name}"), 1);
            }
        }
        Ok(pieces.join("$"))
    };
    words.iter().map(rewrite).collect()
}
