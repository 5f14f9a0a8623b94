//! The input of the operation `set`, such as `hostname=b.example`.

use super::{Component, named_enum};

named_enum! {
    /// The setters of the URL Standard's `URL` class.
    pub(crate) enum Setter("setter") {
        Href = "href",
        Protocol = "protocol",
        Username = "username",
        Password = "password",
        /// It takes a port too.
        Host = "host",
        Hostname = "hostname",
        Port = "port",
        Pathname = "pathname",
        Search = "search",
        Hash = "hash",
    }
}

impl Setter {
    /// The setter and its value, unless the input names none.
    pub(crate) fn split(input: &[u8]) -> Option<(Self, &[u8])> {
        let value = |setter: Self| input.strip_prefix(setter.name().as_bytes())?.strip_prefix(b"=");
        Self::ALL.iter().find_map(|&setter| Some((setter, value(setter)?)))
    }

    pub(crate) fn with(self, value: &[u8]) -> Vec<u8> {
        [self.name().as_bytes(), b"=", value].concat()
    }

    /// What it changes. `href` changes all.
    pub(crate) fn component(self) -> Option<Component> {
        Some(match self {
            Self::Href => return None,
            Self::Protocol => Component::Scheme,
            Self::Username | Self::Password => Component::Userinfo,
            Self::Host | Self::Hostname => Component::Host,
            Self::Port => Component::Port,
            Self::Pathname => Component::Path,
            Self::Search => Component::Query,
            Self::Hash => Component::Fragment,
        })
    }

    pub(crate) fn of(component: Component) -> Self {
        Self::ALL.iter().copied().find(|setter| setter.component() == Some(component)).unwrap_or(Self::Href)
    }
}
