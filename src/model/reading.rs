//! One parser's answer, in a form that does not depend on the parser.

use std::fmt::Display;

use super::{Component, ComponentSet, Purpose, Request, list_field, named_enum};
use crate::strict::{self, parts::Parts};

named_enum! {
    /// How a parser's turn ended.
    #[non_exhaustive]
    pub enum Outcome("outcome") {
        /// It gave fields.
        Accepted = "accepted",
        /// It refused the input.
        Rejected = "rejected",
        /// Its API cannot take these bytes.
        Skipped = "skipped",
        /// It panicked or aborted.
        Crashed = "crashed",
        /// It did not answer in time.
        Hung = "hung",
    }
}

/// What a reading says about one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field<'a> {
    /// The component has this value, which may be empty.
    Present(&'a [u8]),
    /// The input has no such component.
    Absent,
    /// The parser does not tell.
    NotExposed,
}

/// The way in which a parser failed to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Crash {
    /// A panic or an exception. The reading's message starts with its site and a `: `.
    Panic,
    Abort,
    Hang,
}

/// One parser's answer to one request.
///
/// ```
/// use urldiff::{Component, Field, Reading};
///
/// let reading = Reading::accepted().with(Component::Host, Some("a.example")).with(Component::Port, None::<&str>);
/// assert_eq!(reading.field(Component::Port), Field::Absent);
/// assert_eq!(reading.field(Component::Query), Field::NotExposed);
/// ```
#[derive(Clone, Debug)]
pub struct Reading {
    pub(crate) outcome: Outcome,
    /// Each value after its length. A reading is moved often, and past 128 bytes each move is a call.
    bytes: Vec<u8>,
    starts: [u32; Component::FIELDS.len()],
    /// A rejecting reference still has fields here: its plain split.
    pub(crate) exposed: ComponentSet,
    pub(crate) present: ComponentSet,
    /// For a reference, the components that make it reject.
    pub(crate) invalid: ComponentSet,
    pub(crate) crash: Option<Crash>,
    pub(crate) error: Option<strict::Error>,
    #[expect(clippy::box_collection, reason = "a thin pointer keeps the reading small")]
    message: Option<Box<String>>,
}

impl Reading {
    pub(crate) fn new(outcome: Outcome) -> Self {
        Self {
            outcome,
            bytes: Vec::new(),
            starts: Default::default(),
            exposed: ComponentSet::default(),
            present: ComponentSet::default(),
            invalid: ComponentSet::default(),
            crash: None,
            error: None,
            message: None,
        }
    }

    /// An acceptance with no field exposed yet.
    pub fn accepted() -> Self {
        Self { bytes: Vec::with_capacity(192), ..Self::new(Outcome::Accepted) }
    }

    /// A refusal. The reason is only formatted if it will be shown.
    pub fn rejected(request: &Request<'_>, reason: impl Display) -> Self {
        let message = (request.purpose == Purpose::Display).then(|| reason.to_string().into());
        Self { message, ..Self::new(Outcome::Rejected) }
    }

    /// The answer of a parser whose API cannot take these bytes.
    pub fn skipped() -> Self {
        Self::new(Outcome::Skipped)
    }

    pub(crate) fn crashed(crash: Crash, message: impl Into<String>) -> Self {
        let outcome = if crash == Crash::Hang { Outcome::Hung } else { Outcome::Crashed };
        Self { crash: Some(crash), message: Some(Box::new(message.into())), ..Self::new(outcome) }
    }

    /// Exposes a field; `None` says that the input has no such component.
    ///
    /// # Panics
    ///
    /// If the component is not a field.
    #[must_use]
    pub fn with(mut self, component: Component, value: Option<impl AsRef<[u8]>>) -> Self {
        self.set(component, value.as_ref().map(AsRef::as_ref));
        self
    }

    /// Exposes the decoded path segments.
    #[must_use]
    pub fn with_segments(self, segments: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        self.with(Component::Segments, Some(list_field::of_items(segments)))
    }

    /// Exposes decoded keys and values, as [`Component::Pairs`] or [`Component::Chosen`].
    #[must_use]
    pub fn with_pairs(
        self,
        component: Component,
        pairs: impl IntoIterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>,
    ) -> Self {
        self.with(component, Some(list_field::of_pairs(pairs)))
    }

    pub(crate) fn with_nested(self, tree: Option<&serde_json::Value>) -> Self {
        self.with(Component::Nested, tree.cloned().map(list_field::of_tree))
    }

    /// Exposes the serialization, if the request wants detail.
    #[must_use]
    pub fn with_serialized<T: AsRef<[u8]>>(
        self,
        request: &Request<'_>,
        serialize: impl FnOnce() -> T,
    ) -> Self {
        if request.wants_detail() { self.with(Component::Serialized, Some(serialize())) } else { self }
    }

    /// How the parser's turn ended.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// What the parser says about a component. Only an acceptance exposes fields.
    pub fn field(&self, component: Component) -> Field<'_> {
        if !self.is_accepted() || !self.exposed.contains(component) {
            return Field::NotExposed;
        }
        self.value(component).map_or(Field::Absent, Field::Present)
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.outcome == Outcome::Accepted
    }

    /// Whether the input took the parser's process down.
    pub(crate) fn is_death(&self) -> bool {
        matches!(self.crash, Some(Crash::Abort | Crash::Hang))
    }

    #[inline]
    pub(crate) fn value(&self, component: Component) -> Option<&[u8]> {
        self.present.contains(component).then(|| {
            let stored = &self.bytes[self.starts[component.place()] as usize..];
            let (length, value) = stored.split_first_chunk().expect("`set` wrote it");
            &value[..u32::from_ne_bytes(*length) as usize]
        })
    }

    pub(crate) fn set(&mut self, component: Component, value: Option<&[u8]>) {
        self.exposed.insert(component);
        let Some(value) = value else { return self.present.remove(component) };
        self.present.insert(component);
        self.starts[component.place()] = self.bytes.len() as u32;
        self.bytes.extend_from_slice(&(value.len() as u32).to_ne_bytes());
        self.bytes.extend_from_slice(value);
    }

    /// The compared fields that both readings have, and in which they differ.
    pub(crate) fn differences(&self, other: &Self) -> ComponentSet {
        let mut shared = self.exposed.and(other.exposed);
        shared.remove(Component::Serialized);
        shared.iter().filter(|&component| self.value(component) != other.value(component)).collect()
    }

    /// Whether a parser has said the same twice. Its messages may differ.
    pub(crate) fn is_same_answer(&self, other: &Self) -> bool {
        let is_same = |component| self.value(component) == other.value(component);
        self.outcome == other.outcome && self.present.or(other.present).iter().all(is_same)
    }

    /// A reference's reading of these components: an acceptance unless some are invalid.
    pub(crate) fn from_parts(parts: &Parts<'_>, invalid: ComponentSet) -> Self {
        let mut reading = Self::accepted();
        for (component, value) in Component::OF_URL.into_iter().zip(parts.values()) {
            reading.set(component, value);
        }
        reading.set_invalid(invalid);
        reading
    }

    /// A reference's reading of a valid URL. The URL Standard and RFC 3986 write components alike.
    pub(crate) fn of_url(request: &Request<'_>, parts: &Parts<'_>) -> Self {
        Self::from_parts(parts, ComponentSet::default()).with_serialized(request, || parts.recompose())
    }

    /// Turns a plain split into the decoder's refusal, which keeps its fields. If none of them is invalid, the
    /// refusal is only the decoder's policy, and a parser that accepts is not wrong.
    pub(crate) fn refused(self, request: &Request<'_>, error: strict::Error) -> Self {
        let message = Self::rejected(request, error).message;
        Self { outcome: Outcome::Rejected, error: Some(error), message, ..self }
    }

    pub(crate) fn set_invalid(&mut self, invalid: ComponentSet) {
        self.invalid = invalid;
        self.outcome = if invalid.is_empty() { Outcome::Accepted } else { Outcome::Rejected };
    }

    pub(crate) fn parts(&self) -> Parts<'_> {
        let [scheme, userinfo, host, port, path, query, fragment] =
            Component::OF_URL.map(|part| self.value(part));
        Parts { scheme, userinfo, host, port, path: path.unwrap_or_default(), query, fragment }
    }

    /// The parser's own words on a rejection or a crash.
    pub(crate) fn message(&self) -> Option<&str> {
        self.message.as_deref().map(String::as_str)
    }

    /// Where a panic happened, such as `parser.rs:12`.
    pub(crate) fn panic_site(&self) -> Option<&str> {
        let message = self.message().filter(|_| self.crash == Some(Crash::Panic))?;
        // A worker's message may be any text, and only one word before a colon is taken for a site.
        message.split_once(": ").map(|(site, _)| site).filter(|site| !site.contains(' '))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_can_be_set_again_and_taken_away() {
        let reading = Reading::accepted().with(Component::Host, Some("a")).with(Component::Path, Some(""));
        let reading = reading.with(Component::Host, Some("bc")).with(Component::Port, Some("1"));
        let reading = reading.with(Component::Port, None::<&str>);
        assert_eq!(
            [Component::Host, Component::Port, Component::Path].map(|component| reading.field(component)),
            [Field::Present(b"bc"), Field::Absent, Field::Present(b"")]
        );
    }

    #[test]
    fn a_reading_is_small_enough_to_move_without_a_call() {
        assert!(size_of::<Reading>() <= 128);
    }
}
