//! The things in which two readings can differ.

use super::named_enum;

named_enum! {
    /// A field of a reading, or another respect in which readings differ.
    #[non_exhaustive]
    pub enum Component("component") {
        /// The scheme, without its `:`.
        Scheme = "scheme",
        /// The user and password, without the `@`.
        Userinfo = "userinfo",
        /// The host, with its brackets if it has any.
        Host = "host",
        /// The port, without its `:`.
        Port = "port",
        /// The path.
        Path = "path",
        /// The query, without its `?`.
        Query = "query",
        /// The fragment, without its `#`.
        Fragment = "fragment",
        /// The decoded path segments: see [`Reading::with_segments`](crate::Reading::with_segments).
        Segments = "segments",
        /// The decoded pairs of the query, in order: see [`Reading::with_pairs`](crate::Reading::with_pairs).
        Pairs = "pairs",
        /// Each key once, in the order of its bytes, with the value that a look-up gives.
        Chosen = "chosen",
        /// The tree that brackets in keys make, as compact JSON with sorted keys.
        Nested = "nested",
        /// The percent-decoded bytes.
        Decoded = "decoded",
        /// Those bytes, percent-encoded again.
        Encoded = "encoded",
        /// The whole URL as the parser writes it.
        Serialized = "serialized",
        /// Not a field: one parser accepts, and another rejects.
        Acceptance = "acceptance",
        /// Not a field: a parser panics, aborts or hangs.
        Crash = "crash",
        /// The serialized origin, such as `https://a.example` or `null`.
        Origin = "origin",
        /// The path on a Unix file system that a `file` URL stands for.
        FilePath = "file-path",
    }
}

impl Component {
    /// The seven components of RFC 3986, in their order.
    pub(crate) const OF_URL: [Self; 7] =
        [Self::Scheme, Self::Userinfo, Self::Host, Self::Port, Self::Path, Self::Query, Self::Fragment];

    /// All that a reading can hold.
    #[rustfmt::skip]
    pub(crate) const FIELDS: &[Self] = &[
        Self::Scheme, Self::Userinfo, Self::Host, Self::Port, Self::Path, Self::Query, Self::Fragment, Self::Segments, Self::Pairs,
        Self::Chosen, Self::Nested, Self::Decoded, Self::Encoded, Self::Serialized, Self::Origin, Self::FilePath,
    ];

    /// Its place among the [`Self::FIELDS`], and past their end if it is none.
    #[inline]
    pub(super) fn place(self) -> usize {
        match self {
            Self::Acceptance | Self::Crash => Self::FIELDS.len(),
            Self::Origin | Self::FilePath => self as usize - 2,
            _ => self as usize,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ComponentSet(u32);

impl ComponentSet {
    pub(crate) fn of(component: Component) -> Self {
        Self(1 << component as u32)
    }

    pub(crate) fn insert(&mut self, component: Component) {
        *self = self.or(Self::of(component));
    }

    pub(crate) fn remove(&mut self, component: Component) {
        *self = self.without(Self::of(component));
    }

    pub(crate) fn contains(self, component: Component) -> bool {
        !self.and(Self::of(component)).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub(crate) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn iter(mut self) -> impl Iterator<Item = Component> {
        std::iter::from_fn(move || {
            let lowest = Component::ALL.get(self.0.trailing_zeros() as usize)?;
            self.remove(*lowest);
            Some(*lowest)
        })
    }
}

impl FromIterator<Component> for ComponentSet {
    fn from_iter<I: IntoIterator<Item = Component>>(components: I) -> Self {
        components.into_iter().map(Self::of).fold(Self::default(), Self::or)
    }
}
