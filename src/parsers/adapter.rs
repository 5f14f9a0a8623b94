//! What the adapters share.

use crate::model::Request;

/// Writes the four methods that only describe a linked crate.
macro_rules! describe {
    ($name:literal, crate $package:literal, $standard:ident, [$($op:ident),+]) => {
        describe!($name, env!(concat!("PINNED_", $package)), $standard, [$($op),+]);
    };
    ($name:literal, $version:expr, $standard:ident, [$($op:ident),+]) => {
        fn name(&self) -> &str {
            $name
        }

        fn version(&self) -> &str {
            $version
        }

        fn standard(&self) -> $crate::parsers::Standard {
            $crate::parsers::Standard::$standard
        }

        fn supports(&self, op: $crate::model::Op) -> bool {
            [$($crate::model::Op::$op),+].contains(&op)
        }
    };
}

pub(super) use describe;

/// Joins a user and a password that a parser gives apart.
pub(super) fn userinfo(user: &str, password: Option<&str>) -> String {
    password.map_or_else(|| user.to_owned(), |password| [user, ":", password].concat())
}

/// A request target as a URL, which is how a server hands it to a URL parser. `None` unless it is
/// UTF-8 and starts with `/`.
pub(super) fn url_of_target(request: &Request<'_>) -> Option<String> {
    request
        .as_text()
        .filter(|(target, _)| target.starts_with('/'))
        .map(|(target, _)| format!("http://a.example{target}"))
}
