//! What the file of a policy has to say.

use serde_json::Value;

use crate::audit::settings::Settings;
use crate::model::{Component, Op, Reading, list_field, safe_text};

/// All that an audit needs to know about one policy.
pub(crate) struct Rules {
    pub input: Input,
    /// Fills in what is allowed where the user has named nothing, or says which setting makes no sense.
    pub fill_in: fn(&mut Settings) -> Result<(), String>,
    /// The policy in words, such as "only a.example and subdomains".
    pub describe: fn(&Settings) -> String,
    /// How a use that reads so breaks the policy.
    pub breach: fn(&Settings, &Reading) -> Option<Breach>,
    /// What that use did, such as "goes to b.example".
    pub tell: fn(&Settings, Breach, &Reading) -> String,
    /// Whether a check that applies the policy to a reading without a breach lets the input pass.
    pub allows: fn(&Settings, &Reading) -> bool,
    /// The library's own guard.
    pub guard: fn(&Settings) -> Guard,
    /// An input that the policy allows and that has nothing odd in it.
    pub ordinary: fn(&Settings) -> String,
    /// Hosts, paths or values that it forbids, the most readable first.
    pub forbidden: fn(&Settings) -> Vec<&str>,
    /// What the search starts from. `A` stands for what is allowed, `B` for what is not, `K` for the parameter,
    /// and `H` and `P` for the host and the path of what is allowed.
    pub templates: &'static [&'static [&'static str]],
    /// Whether a bypass is shown as plain `http://B/` wherever that has the same cause.
    pub prefers_plain_urls: bool,
    /// What can go wrong although an audit finds nothing.
    pub not_tested: &'static [&'static str],
}

pub(crate) type Guard = Box<dyn Fn(&[u8]) -> bool + Send>;

/// A way of breaking a policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Breach {
    /// Part of ids, so it never changes.
    pub name: &'static str,
    /// For a check that allows this although it takes no technique.
    pub fix: &'static str,
    /// Whether its name is in the id whatever the cause.
    pub has_own_id: bool,
    /// A breach that tells the same and more, if the check allows that too.
    pub worse: Option<&'static str>,
}

impl Breach {
    pub(super) const fn new(name: &'static str, fix: &'static str) -> Self {
        Self { name, fix, has_own_id: false, worse: None }
    }
}

/// What a check is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Input {
    /// `https://a.example/`
    Url,
    /// `/account`, which a browser resolves against the page that redirects.
    Redirect,
    /// `/admin?k=v`
    RequestTarget,
    /// `role=user`
    Query,
    /// `https://a.example/cb`, a URL whose path matters as much as its host.
    Callback,
    /// `https://a.example`, from a browser.
    Origin,
    /// A URL that goes into a header or a request line.
    HeaderValue,
}

impl Input {
    /// The operation and the component that a bypass is filed under.
    pub(crate) fn filed_under(self) -> (Op, Component) {
        match self {
            Self::Url | Self::Callback => (Op::Parse, Component::Host),
            Self::Origin | Self::HeaderValue => (Op::Parse, Component::Serialized),
            Self::Redirect => (Op::Resolve, Component::Host),
            Self::RequestTarget => (Op::Target, Component::Path),
            Self::Query => (Op::Query, Component::Chosen),
        }
    }

    pub(crate) fn has_host(self) -> bool {
        self.filed_under().1 == Component::Host
    }

    /// Whether the policy is about the text that the use gets, and not about a reading of it.
    pub(crate) fn is_used_as_text(self) -> bool {
        self.filed_under().1 == Component::Serialized
    }

    /// What matters in a reading of it: the host, the path, both, the value of the parameter, or the text.
    pub(crate) fn place(self, settings: &Settings, reading: &Reading) -> Option<Vec<u8>> {
        match self {
            Self::Url | Self::Redirect => reading.value(Component::Host).map(Vec::from),
            Self::RequestTarget => reading.value(Component::Path).map(Vec::from),
            Self::Callback => {
                let host = reading.value(Component::Host)?.to_ascii_lowercase();
                Some([&host, reading.value(Component::Path)?].concat())
            }
            Self::Origin | Self::HeaderValue => reading.value(Component::Serialized).map(Vec::from),
            Self::Query => value_of(&settings.parameter, reading),
        }
    }
}

fn value_of(parameter: &str, reading: &Reading) -> Option<Vec<u8>> {
    if let Some(pairs) = reading.value(Component::Chosen).or(reading.value(Component::Pairs)) {
        let strings = list_field::strings(pairs);
        return strings.chunks(2).find(|pair| pair[0] == parameter.as_bytes()).map(|pair| pair[1].clone());
    }
    let tree: Value = serde_json::from_slice(reading.value(Component::Nested)?).ok()?;
    Some(match tree.get(parameter)? {
        Value::String(text) => text.clone().into(),
        other => other.to_string().into(),
    })
}

/// A value from a reading, for a sentence.
pub(in crate::audit) fn shown(value: Option<&[u8]>) -> String {
    safe_text::clipped(value.unwrap_or_default(), 200)
}
