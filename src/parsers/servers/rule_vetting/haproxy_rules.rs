//! What becomes of one line of HAProxy's frontend or backend.

use super::haproxy_sections::FROM_ENVIRONMENT;
use super::vetted::{EXTERNAL, is_listed, unknown};

/// They have no bearing on which target is forwarded.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "backlog", "balance", "bind", "capture", "clitcpka*", "compression", "cookie", "declare", "default-server", "description",
    "enabled", "errorfile*", "errorloc*", "fullconn", "hash-*", "http-after-response", "http-check", "http-error",
    "http-response", "http-reuse", "http-send-name-header", "id", "log*", "max-*", "maxconn", "monitor", "rate-limit", "retries",
    "retry-on", "source", "srvtcpka*", "stats", "stick*", "tcp-check", "tcp-response", "timeout", "unique-id-*",
];
#[rustfmt::skip]
const DROPPED_OPTIONS: &[&str] = &[
    "abortonclose", "allbackups", "checkcache", "clitcpka", "contstats", "dontlog*", "forwarded", "forwardfor", "http-buffer-request",
    "http-ignore-probes", "http-keep-alive", "http-no-delay", "http-pretend-keepalive", "http-server-close", "httpchk",
    "httpclose", "httplog", "httpslog", "log*", "nolinger", "originalto", "persist", "prefer-last-server", "redispatch",
    "socket-stats", "splice-*", "srvtcpka", "ssl-hello-chk", "tcp*",
];
const DROPPED_ACTIONS: &[&str] = &[
    "cache-use",
    "capture",
    "early-hint",
    "inspect-delay",
    "sc-*",
    "set-log-level",
    "set-priority-*",
    "set-timeout",
    "track-sc*",
];
const OF_HEADERS: &[&str] = &["add-header", "del-header", "replace-header", "replace-value", "set-header"];
/// After these nothing is forwarded. Their arguments, which may name files, do not matter.
const ENDING: &[&str] =
    &["auth", "deny", "redirect", "reject", "return", "silent-drop", "tarpit", "use-service"];
#[rustfmt::skip]
const ACTIONS: &[&str] = &[
    "allow", "normalize-uri", "replace-path", "replace-pathq", "replace-uri", "set-path", "set-pathq", "set-query", "set-uri",
    "set-var", "set-var-fmt", "unset-var",
];
#[rustfmt::skip]
const FETCHES: &[&str] = &[
    "always_false", "always_true", "base", "base_*", "baseq", "bool", "capture.req.uri", "cook*", "hdr", "hdr_beg", "hdr_cnt",
    "hdr_dir", "hdr_dom", "hdr_end", "hdr_len", "hdr_reg", "hdr_sub", "int", "method", "path*", "query", "req.cook*", "req.fhdr",
    "req.hdr", "req.hdr_cnt", "req.ver", "str", "url", "url_beg", "url_dir", "url_dom", "url_end", "url_len", "url_param", "url_reg",
    "url_sub", "urlp", "var",
];
/// For a stranger who has no credentials, a test of these fails.
const OF_THE_CLIENT: &[&str] = &["src", "http_auth", "http_auth_group", "src_is_local", "ssl_c_used"];
/// And such a one has reached no limit.
const COUNTERS: &[&str] = &["sc_*", "sc0_*", "sc1_*", "sc2_*", "src_*"];
const CONVERTERS: &[&str] =
    &["concat", "field", "host_only", "length", "lower", "regsub", "upper", "url_dec", "word"];
const FLAGS: &[&str] = &["-i", "-m", "--"];
/// `ip` is left out: it looks names up.
const MATCHES: &[&str] = &["beg", "bool", "dir", "dom", "end", "found", "int", "len", "reg", "str", "sub"];

/// What a line's meaning depends on.
pub(super) struct Context<'a> {
    /// Whether the frontend takes TLS.
    pub has_tls: bool,
    /// The whole configuration, in lowercase.
    pub text: &'a str,
    pub note: Option<&'static str>,
}

impl Context<'_> {
    /// The words to write. There are none if the line is dropped.
    pub(super) fn rewritten(&mut self, words: &[String]) -> Result<Vec<String>, String> {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (rule, condition) = words
            .split_at(words.iter().position(|word| ["if", "unless"].contains(word)).unwrap_or(words.len()));
        let action = rule.get(1).map_or("", |word| word.split('(').next().unwrap_or(word));
        let start: Vec<&str> = match rule {
            ["acl", name, ..] if words.len() > 2 => {
                return Ok([vec!["acl".to_owned(), (*name).to_owned()], self.test(&words[2..])?].concat());
            }
            ["mode", "http"] => return Ok(Vec::new()),
            ["mode", ..] => return Err("only `mode http` reads a target".to_owned()),
            ["option", name, ..] | ["no", "option", name, ..] if is_listed(name, DROPPED_OPTIONS) => {
                return Ok(Vec::new());
            }
            ["option", "accept-invalid-http-request" | "accept-unsafe-violations-in-http-request"]
            | ["monitor-uri" | "default_backend" | "use_backend", _]
            | ["stats", "uri", _] => rule.into(),
            ["option", name, ..] => return Err(unknown(&format!("option {name}"))),
            ["redirect", ..] => vec!["redirect", "location", "/"],
            ["tcp-request", "inspect-delay", ..] => return Ok(Vec::new()),
            ["tcp-request", _, "accept" | "reject"] => rule.into(),
            ["tcp-request", _, action, ..] if is_listed(action, DROPPED_ACTIONS) => return Ok(Vec::new()),
            ["http-request", ..] if is_listed(action, ENDING) => vec!["http-request", "deny"],
            ["http-request", ..] if is_listed(action, DROPPED_ACTIONS) => return Ok(Vec::new()),
            // A header matters only if a rule reads it.
            ["http-request", _, header, ..] if is_listed(action, OF_HEADERS) && !self.reads(header) => {
                return Ok(Vec::new());
            }
            ["http-request", _, arguments @ ..]
                if is_listed(action, ACTIONS) || is_listed(action, OF_HEADERS) =>
            {
                if action == "set-var" {
                    arguments.iter().try_for_each(|sample| check_sample(sample))?;
                }
                arguments.iter().try_for_each(|format| check_format(format))?;
                rule.into()
            }
            ["http-request", ..] => return Err(unknown(action)),
            [keyword, ..] if is_listed(keyword, DROPPED) => return Ok(Vec::new()),
            _ => return Err(unknown(words[0])),
        };
        let mut written: Vec<String> = start.into_iter().map(str::to_owned).collect();
        let mut rest = condition;
        while let [word, after @ ..] = rest {
            // HAProxy has an ACL of this name built in.
            written.push(if word.trim_start_matches('!') == "LOCALHOST" {
                word.replace("LOCALHOST", "FALSE")
            } else {
                (*word).to_owned()
            });
            rest = after;
            if word.trim_start_matches('!') == "{" {
                let end = after
                    .iter()
                    .position(|word| *word == "}")
                    .filter(|&end| end > 0)
                    .ok_or("a `{` is not closed")?;
                written.extend(self.test(&after[..end])?);
                rest = &after[end..];
            }
        }
        Ok(written)
    }

    fn reads(&self, header: &str) -> bool {
        let header = header.to_ascii_lowercase();
        header == "host" && self.text.contains("base")
            || [')', ','].iter().any(|end| self.text.contains(&format!("({header}{end}")))
    }

    /// A sample, then flags and patterns.
    fn test(&mut self, words: &[&str]) -> Result<Vec<String>, String> {
        let fetch = words[0].split('(').next().unwrap_or_default();
        let is_over_limit = is_listed(fetch, COUNTERS) && matches!(words, [_, "gt" | "ge", _]);
        let known = if fetch == "ssl_fc" {
            Some(self.has_tls)
        } else if is_listed(fetch, OF_THE_CLIENT) || is_over_limit {
            self.note = Some(EXTERNAL);
            Some(words.contains(&"0.0.0.0/0"))
        } else {
            None
        };
        if let Some(holds) = known {
            return Ok(vec![format!("always_{holds}")]);
        }
        check_sample(words[0])?;
        for pair in words.windows(2) {
            match pair {
                ["-m", way] if !is_listed(way, MATCHES) => return Err(unknown(&format!("-m {way}"))),
                [_, "-f"] => {
                    return Err(
                        "`-f` names a file, which is never read; paste its patterns in its place".to_owned()
                    );
                }
                [_, flag] if flag.starts_with('-') && !is_listed(flag, FLAGS) => return Err(unknown(flag)),
                _ => {}
            }
        }
        Ok(words.iter().map(|&word| word.to_owned()).collect())
    }
}

/// Each word is in quotes, so that HAProxy cannot split it otherwise.
pub(super) fn written(words: &[String]) -> Result<String, String> {
    if words.iter().any(|word| word.contains(FROM_ENVIRONMENT)) {
        return Err("a `$` in double quotes reads the environment; write the value out".to_owned());
    }
    Ok(words.iter().map(|word| format!("'{}' ", word.replace('\'', r"'\''"))).collect())
}

/// A format has its samples in brackets, which flags in braces may precede.
fn check_format(text: &str) -> Result<(), String> {
    let mut starts =
        text.match_indices('[').map(|(at, _)| at).filter(|&at| text[..at].ends_with(['%', '}', ')']));
    starts.try_for_each(|at| check_sample(up_to_bracket(&text[at + 1..])))
}

/// A `]` inside an argument list ends nothing.
fn up_to_bracket(text: &str) -> &str {
    let is_outside = |&at: &usize| text[..at].matches('(').count() <= text[..at].matches(')').count();
    &text[..text.match_indices(']').map(|(at, _)| at).find(is_outside).unwrap_or(text.len())]
}

/// A fetch, then converters. Whatever follows a `,` outside an argument list, or a `),`, is taken for one.
fn check_sample(sample: &str) -> Result<(), String> {
    let names = sample.split("),").flat_map(|piece| piece.split('(').next().unwrap_or_default().split(','));
    let is_unknown =
        |&(place, name): &(usize, &str)| !is_listed(name, if place == 0 { FETCHES } else { CONVERTERS });
    names.enumerate().find(is_unknown).map_or(Ok(()), |(_, name)| Err(unknown(name)))
}
