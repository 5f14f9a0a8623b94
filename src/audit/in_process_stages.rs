//! The checks and uses that run in this process.

use crate::model::{Component, Reading, Request};
use crate::parsers::{Parser, Standard};

/// What a validator says about one input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Decision {
    /// The use gets the input as it is.
    Allow,
    /// The use gets this instead.
    Rewrite(String),
    /// The use gets nothing.
    Deny,
}

impl From<bool> for Decision {
    fn from(is_allowed: bool) -> Self {
        if is_allowed { Self::Allow } else { Self::Deny }
    }
}

type Read = Box<dyn Fn(&Request<'_>) -> Reading + Send>;

/// A function with a name and a version.
pub(crate) struct Program {
    name: &'static str,
    version: &'static str,
    read: Read,
}

impl Program {
    pub(crate) fn validator(name: &'static str, decide: impl Fn(&[u8]) -> Decision + Send + 'static) -> Self {
        let read = move |request: &Request<'_>| match decide(request.input) {
            Decision::Allow => Reading::accepted(),
            Decision::Rewrite(url) => Reading::accepted().with(Component::Serialized, Some(url)),
            Decision::Deny => Reading::rejected(request, "denied"),
        };
        Self { name, version: env!("CARGO_PKG_VERSION"), read: Box::new(read) }
    }

    /// axum's router, with routes for the protected path. It gets the path as `http` reads it, as in axum.
    pub(crate) fn router(protected: &str) -> Result<Self, String> {
        let mut router = matchit::Router::new();
        for (route, is_protected) in [("", true), ("/", true), ("/{*rest}", true)]
            .map(|(end, is)| (format!("{protected}{end}"), is))
            .into_iter()
            .chain([("/{*other}".to_owned(), false)])
        {
            router.insert(route, is_protected).map_err(|error| error.to_string())?;
        }
        let protected = protected.to_owned();
        let read = move |request: &Request<'_>| match http::Uri::try_from(request.input) {
            Err(error) => Reading::rejected(request, error),
            // A protected route stands for all that it matches.
            Ok(uri) => Reading::accepted().with(
                Component::Path,
                Some(if router.at(uri.path()).is_ok_and(|found| *found.value) {
                    &protected
                } else {
                    uri.path()
                }),
            ),
        };
        Ok(Self { name: "matchit", version: env!("PINNED_matchit"), read: Box::new(read) })
    }
}

impl Parser for Program {
    fn name(&self) -> &str {
        self.name
    }

    fn version(&self) -> &str {
        self.version
    }

    fn standard(&self) -> Standard {
        Standard::Rfc3986
    }

    fn read(&self, request: &Request<'_>) -> Reading {
        (self.read)(request)
    }
}
