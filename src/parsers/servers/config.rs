//! The configuration and the command line of each server. Each runs as one process in the foreground.

use std::path::Path;

use super::ServerKind;
use super::rule_vetting::LINE_MARK;

pub(super) const FILE: &str = "server.conf";

pub(super) struct Config<'a> {
    pub folder: &'a str,
    pub port: u16,
    pub backend: u16,
    pub rules: &'a str,
    pub beside: &'a str,
}

impl Config<'_> {
    pub(super) fn arguments(&self, kind: ServerKind) -> Vec<String> {
        let file = format!("{}/{FILE}", self.folder);
        let words = match kind {
            ServerKind::Nginx => vec!["-e", "stderr", "-p", self.folder, "-c", &file],
            ServerKind::Apache => vec!["-X", "-d", self.folder, "-f", &file],
            ServerKind::Haproxy => vec!["-db", "-f", &file],
        };
        words.into_iter().map(str::to_owned).collect()
    }

    /// A server's complaint, with the user's lines in place of those of a file that is gone.
    pub(super) fn with_own_lines(&self, kind: ServerKind, complaint: &str) -> String {
        let (text, file) = (self.text(kind), format!("{}/{FILE}", self.folder));
        let own_line = |line: usize| Some(text.lines().nth(line.checked_sub(1)?)?.rsplit_once(LINE_MARK)?.1);
        let mut pieces = complaint.split(&file);
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let rest = piece.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
            match piece[..piece.len() - rest.len()].trim_matches(':').parse().ok().and_then(own_line) {
                Some(line) => format!("{text}line {line} of the rules{rest}"),
                None => format!("{text}the rules{rest}"),
            }
        })
    }

    pub(super) fn text(&self, kind: ServerKind) -> String {
        let Self { port, backend, rules, beside, .. } = self;
        match kind {
            // The reading goes in the body: in a header, an escaped newline would split it.
            ServerKind::Nginx => format!(
                "daemon off; master_process off; pid pid; error_log stderr emerg; events {{}}
                http {{
                    map_hash_bucket_size 512; variables_hash_bucket_size 512; access_log off; keepalive_requests 1000000000; keepalive_timeout 1h;
                    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
                    uwsgi_temp_path temp; scgi_temp_path temp;
                    upstream backend {{ server 127.0.0.1:{backend}; keepalive 1; keepalive_requests 1000000000; }}
                    {beside}
                    server {{
                        listen 127.0.0.1:{port}; root none;
                        proxy_http_version 1.1; proxy_set_header Connection \"\"; proxy_set_body $uri;
                        {rules}
                    }}
                }}\n"
            ),
            // A server that is started by root must name a user. For any other, that is ignored.
            ServerKind::Apache => format!(
                "{}
                User #65534
                Group #65534
                ServerName a.example
                Listen 127.0.0.1:{port}
                DefaultRuntimeDir .
                PidFile pid
                ErrorLog errors
                LogLevel crit
                MaxKeepAliveRequests 0
                KeepAliveTimeout 3600
                RequestHeader set x-escaped \"expr=%{{escape:%{{REQUEST_URI}}}}\"
                ProxyPass / http://127.0.0.1:{backend}/ retry=0
                {rules}\n",
                apache_modules()
            ),
            ServerKind::Haproxy => format!(
                "global
                    expose-experimental-directives
                    maxconn 16
                    nbthread 1
                defaults
                    mode http
                    timeout client 1h
                    timeout connect 2s
                    timeout server 2s
                {beside}
                frontend front
                    bind 127.0.0.1:{port}
                    {rules}\n"
            ),
        }
    }
}

/// Those that are not built in, from where Debian, Fedora or Arch keep them.
fn apache_modules() -> String {
    let folders = ["/usr/lib/apache2/modules", "/usr/lib64/httpd/modules", "/usr/lib/httpd/modules"];
    let load = |name: &str| {
        let path = folders
            .map(|folder| format!("{folder}/mod_{name}.so"))
            .into_iter()
            .find(|path| Path::new(path).is_file())?;
        Some(format!("LoadModule {name}_module {path}\n"))
    };
    ["mpm_prefork", "unixd", "authz_core", "headers", "proxy", "proxy_http"]
        .into_iter()
        .filter_map(load)
        .collect()
}
