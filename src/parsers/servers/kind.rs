//! Which servers there are, and where their programs are.

use std::path::PathBuf;

use super::rule_vetting::{self, Vetted};
use crate::model::named_enum;

named_enum! {
    /// A server from the system's packages.
    pub(crate) enum ServerKind("server") {
        /// Its reading is `$uri`.
        Nginx = "nginx",
        /// Its reading is `REQUEST_URI`.
        Apache = "apache",
        /// Its reading is `path`.
        Haproxy = "haproxy",
    }
}

impl ServerKind {
    /// Debian's name.
    pub(crate) fn package(self) -> &'static str {
        match self {
            Self::Nginx => "nginx-light",
            Self::Apache => "apache2-bin",
            Self::Haproxy => "haproxy",
        }
    }

    /// An ordinary user's PATH lacks the folders that servers are in.
    pub(crate) fn program(self) -> Option<PathBuf> {
        let names = if self == Self::Apache { vec!["apache2", "httpd"] } else { vec![self.name()] };
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::env::split_paths(&path).chain(["/usr/sbin", "/usr/local/sbin"].map(PathBuf::from));
        folders.flat_map(|folder| names.iter().map(move |name| folder.join(name))).find(|path| path.is_file())
    }

    /// The user's rules as they go into the configuration, or all that is wrong, each with its line.
    pub(crate) fn vetted(self, text: &str, site: &str, backend: u16) -> Result<Vetted, Vec<String>> {
        let vetted = match self {
            Self::Nginx => rule_vetting::for_nginx(text, site),
            Self::Haproxy => {
                let forward = format!(
                    "http-request set-header x-hex %[path,hex]\nhttp-reuse always\nserver echo 127.0.0.1:{backend}\n"
                );
                rule_vetting::for_haproxy(text, &forward)
            }
            Self::Apache if text.is_empty() => Ok(Vetted::default()),
            Self::Apache => return Err(vec!["only nginx and haproxy take rules".to_owned()]),
        };
        vetted
            .map_err(|all| all.into_iter().map(|(line, problem)| format!("line {line}: {problem}")).collect())
    }

    /// The rule that one would write first to keep requests out of a path, which must be plain.
    pub(super) fn denial_of(self, path: &str) -> String {
        match self {
            Self::Nginx => format!("location {path} {{ deny all; }}\n"),
            Self::Apache => format!("<Location {path}>\nRequire all denied\n</Location>\n"),
            Self::Haproxy => format!("http-request deny if {{ path_beg {path} }}\n"),
        }
    }
}
