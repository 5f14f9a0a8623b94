//! The names of the operations, and what each takes and gives.
//!
//! How an operation is searched, and what the references answer to it, is in its file under `operations`.

use super::{Component, ComponentSet, named_enum};

named_enum! {
    /// An operation that parsers are compared on. Each is also a cargo-fuzz target.
    #[non_exhaustive]
    pub enum Op("operation") {
        /// Split one input into its components.
        Parse = "parse",
        /// Resolve a reference against a base, and split the result.
        Resolve = "resolve",
        /// Read each parser's output again, by itself and by the others. A parser is only asked to parse.
        Roundtrip = "roundtrip",
        /// Normalize a URI, and split the result.
        Normalize = "normalize",
        /// Decode an origin-form request target into segments and pairs.
        Target = "target",
        /// Decode a query, without its `?`.
        Query = "query",
        /// Percent-decode, then encode the result as data for any component.
        Percent = "percent",
        /// Change one component of the base. The input is `NAME=VALUE`, with a setter of the URL Standard.
        Set = "set",
        /// Give a reference that leads from the base to the input, as [`Component::Serialized`].
        Relative = "relative",
        /// Parse, and read the URL through the rest of the API: its slices, its origin and its file path.
        Inspect = "inspect",
    }
}

/// What an operation takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    /// `http://a.example/p`, or a relative reference.
    Url,
    /// `../p`, and a URL to resolve it against.
    UrlAndBase,
    /// `hostname=b.example`, and the URL to change.
    Setting,
    /// `/p?k=v`
    RequestTarget,
    /// `k=v`, or any other text that has no components.
    Text,
}

/// Who reads the URL that a parser writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadAgain {
    Never,
    /// A second pass must change nothing in a normal form, and a URL that was changed must read back.
    ByItsWriter,
    /// A round trip. The parsers are only asked to parse.
    ByEveryParser,
}

impl Op {
    /// What it takes, the fields that its readings can have, and who reads its output again.
    const fn signature(self) -> (Input, &'static [Component], ReadAgain) {
        use Component::*;
        const URL: &[Component] = &[Scheme, Userinfo, Host, Port, Path, Query, Fragment, Serialized];
        match self {
            Self::Parse => (Input::Url, URL, ReadAgain::Never),
            Self::Resolve => (Input::UrlAndBase, URL, ReadAgain::Never),
            Self::Roundtrip => (Input::Url, URL, ReadAgain::ByEveryParser),
            Self::Normalize => (Input::Url, URL, ReadAgain::ByItsWriter),
            Self::Target => (Input::RequestTarget, &[Segments, Pairs], ReadAgain::Never),
            Self::Query => (Input::Text, &[Pairs, Chosen, Nested], ReadAgain::Never),
            Self::Percent => (Input::Text, &[Decoded, Encoded], ReadAgain::Never),
            Self::Set => (Input::Setting, URL, ReadAgain::ByItsWriter),
            Self::Relative => (Input::UrlAndBase, &[Serialized], ReadAgain::Never),
            Self::Inspect => (
                Input::Url,
                &[Scheme, Userinfo, Host, Port, Path, Query, Fragment, Origin, FilePath],
                ReadAgain::Never,
            ),
        }
    }

    /// The operation that is meant where the user names none.
    pub(crate) fn implied(has_base: bool) -> Self {
        if has_base { Self::Resolve } else { Self::Parse }
    }

    /// Whether it goes without saying, so that a command line needs no `--op` for it.
    pub(crate) fn is_implied(self) -> bool {
        self == Self::implied(self.has_base())
    }

    pub(crate) fn input(self) -> Input {
        self.signature().0
    }

    pub(crate) fn fields(self) -> ComponentSet {
        self.signature().1.iter().copied().collect()
    }

    pub(crate) fn read_again(self) -> ReadAgain {
        self.signature().2
    }

    pub(crate) fn has_base(self) -> bool {
        matches!(self.input(), Input::UrlAndBase | Input::Setting)
    }

    pub(crate) fn takes_url(self) -> bool {
        matches!(self.input(), Input::Url | Input::UrlAndBase)
    }

    /// The operation that a parser is asked for.
    pub(crate) fn primitive(self) -> Self {
        if self.read_again() == ReadAgain::ByEveryParser { Self::Parse } else { self }
    }

    /// Whether anybody reads its outputs again.
    pub(crate) fn rereads(self) -> bool {
        self.read_again() != ReadAgain::Never
    }

    /// Whether a fault of `parse` shows again in it, because it parses a URL and then does more.
    pub(crate) fn starts_with_parsing(self) -> bool {
        self == Self::Set || self.takes_url() && self != Self::Parse
    }

    /// Whether it works on a URL that the parser has read already. How that was read is a matter for `parse`.
    pub(crate) fn comes_after_parsing(self) -> bool {
        matches!(self, Self::Set | Self::Relative | Self::Inspect)
    }
}
