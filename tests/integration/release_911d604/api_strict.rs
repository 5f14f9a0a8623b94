//! All of `urldiff::strict`. The functions that no test calls are there to be compiled.
#![allow(dead_code, clippy::type_complexity, clippy::extra_unused_lifetimes, clippy::unnecessary_cast)]

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::net::{Ipv4Addr, Ipv6Addr};

use urldiff::strict::percent::{self, BadEscape, EncodeSet};
use urldiff::strict::{
    self, BuildError, Builder, Dialect, Error, ErrorKind, Form, Host, Limits, Parameters, Query, Resolved,
    Segment, Target, Uri, Value,
};

implements!(Uri<'static>, Error, BuildError => Copy + Debug + Display + Eq + Hash);
implements!(Error, BuildError => std::error::Error);
implements!(ErrorKind, Form, Dialect, Limits, BadEscape, EncodeSet => Copy + Debug + Eq + Hash);
implements!(Resolved<'static>, Segment<'static>, Target<'static>, Query<'static>, Value => Clone + Debug + Eq);
implements!(Resolved<'static> => Display);
implements!(Host<'static> => Clone + Debug + Display + Eq + Hash);
implements!(Builder, Limits, Query<'static> => Clone + Debug + Default);

fn functions<T: AsRef<[u8]> + ?Sized, F: Fn(char) -> bool>() {
    let _: fn(&T) -> Result<Uri<'_>, Error> = strict::parse;
    let _: fn(&T) -> Result<Uri<'_>, Error> = strict::parse_uri;
    let _: fn(&T) -> Result<Uri<'_>, Error> = strict::parse_with_zone;
    let _: fn(&T) -> Result<(Form, Uri<'_>), Error> = strict::parse_request_target;
    let _: fn(&T) -> Result<Cow<'_, str>, Error> = strict::decode;
    let _: fn(&T, usize) -> String = strict::for_log;
    let _: fn(&str) -> String = strict::remove_dot_segments;
    let _: fn(&str) -> Option<u16> = strict::default_port;

    let _: fn(&T) -> Result<Cow<'_, str>, Error> = percent::decode;
    let _: fn(&T) -> Result<Cow<'_, str>, Error> = percent::decode_form;
    let _: fn(&T) -> Result<Cow<'_, [u8]>, Error> = percent::decode_bytes;
    let _: fn(&T, BadEscape) -> Result<Cow<'_, str>, Error> = percent::decode_with;
    let _: fn(&T, EncodeSet) -> Cow<'_, str> = percent::encode;
    let _: fn(&T, F) -> Result<Cow<'_, str>, Error> = percent::check_allowed;
    let _: fn(&T) -> usize = percent::encoding_depth;
    let _: fn(&T) -> bool = percent::is_double_encoded;

    let _: fn(Dialect, &T) -> Result<Parameters, Error> = Dialect::parse;
    let _: fn(Dialect, &T, &Limits) -> Result<Parameters, Error> = Dialect::parse_with;
    let _: fn(Dialect, &Parameters) -> Result<String, BuildError> = Dialect::serialize;
    let _: fn(Dialect, &Parameters, &Limits) -> Result<String, BuildError> = Dialect::serialize_with;
}

/// A result with `'a` borrows from the input alone, so it outlives the value that gave it.
fn methods<'a, T: AsRef<[u8]> + ?Sized + 'a>() {
    let _: fn(&Uri<'a>) -> &'a str = Uri::as_str;
    let _: fn(&Uri<'a>) -> &'a str = Uri::path;
    let _: [fn(&Uri<'a>) -> Option<&'a str>; 8] = [
        Uri::scheme,
        Uri::userinfo,
        Uri::user,
        Uri::password,
        Uri::host,
        Uri::port,
        Uri::query,
        Uri::fragment,
    ];
    let _: fn(&Uri<'a>) -> Result<Option<Host<'a>>, Error> = Uri::parsed_host;
    let _: fn(&Uri<'a>) -> Result<Option<u16>, Error> = Uri::port_or_default;
    let _: fn(&Uri<'a>) -> Result<(), Error> = Uri::check_shape;
    let _: fn(&Uri<'a>) -> String = Uri::normalize;
    let _: fn(&Uri<'a>, &Uri<'_>) -> bool = Uri::is_equivalent;
    let _: fn(&Uri<'a>, &Uri<'a>) -> Result<Resolved<'a>, Error> = Uri::resolve;

    let _: fn(&Resolved<'a>) -> &'a str = Resolved::scheme;
    let _: for<'b> fn(&'b Resolved<'a>) -> &'b str = Resolved::path;
    let _: [fn(&Resolved<'a>) -> Option<&'a str>; 5] =
        [Resolved::userinfo, Resolved::host, Resolved::port, Resolved::query, Resolved::fragment];

    let _: fn(&'a T) -> Result<Host<'a>, Error> = Host::parse;
    let _: fn(&'a T) -> Result<Host<'a>, Error> = Host::parse_with_zone;
    let _: fn(&Host<'a>) -> bool = Host::may_be_a_number;

    let _: fn(&'a T) -> Result<Segment<'a>, Error> = Segment::parse;
    let _: for<'b> fn(&'b Segment<'a>) -> &'b str = Segment::name;

    let _: fn(&'a T) -> Result<Query<'a>, Error> = Query::parse;
    let _: fn(&'a T, &Limits) -> Result<Query<'a>, Error> = Query::parse_with;
    let _: for<'b> fn(&'b Query<'a>, &str) -> Option<&'b str> = Query::first;

    let _: fn(&'a T) -> Result<Target<'a>, Error> = Target::parse;
    let _: fn(&'a T, &Limits) -> Result<Target<'a>, Error> = Target::parse_with;
    let _: fn(&'a T, &Limits) -> Result<Target<'a>, Error> = Target::parse_merging_slashes;
    let _: for<'b> fn(&'b Target<'a>) -> &'b [Cow<'a, str>] = Target::segments;
    let _: for<'b> fn(&'b Target<'a>) -> &'b [&'a str] = Target::raw_segments;
    let _: for<'b> fn(&'b Target<'a>) -> &'b Query<'a> = Target::query;
}

fn iterators<'b>(
    segment: &'b Segment<'_>,
    query: &'b Query<'_>,
    key: &str,
) -> (
    impl ExactSizeIterator<Item = (&'b str, &'b str)> + Send + Sync,
    impl ExactSizeIterator<Item = (&'b str, &'b str)> + DoubleEndedIterator + Send + Sync,
    impl Iterator<Item = &'b str> + Send + Sync,
) {
    (segment.parameters(), query.pairs(), query.all(key))
}

fn builder<S: Into<String>, V: Into<String>, H: Display>() {
    let _: fn(S) -> Builder = Builder::new;
    let _: [fn(Builder, S) -> Builder; 4] =
        [Builder::user, Builder::password, Builder::segment, Builder::fragment];
    let _: fn(Builder, H) -> Builder = Builder::host;
    let _: fn(Builder, u16) -> Builder = Builder::port;
    let _: fn(Builder, S, V) -> Builder = Builder::pair;
    let _: fn(&Builder) -> Result<String, BuildError> = Builder::build;
}

const fn constant(error: &Error) -> (ErrorKind, usize, &'static str) {
    (error.kind(), error.offset(), error.kind().name())
}

type Borrowers<'a> = (Uri<'a>, Resolved<'a>, Host<'a>, Segment<'a>, Query<'a>, Target<'a>);

fn covariant<'a>(all: Borrowers<'static>) -> Borrowers<'a> {
    all
}

/// These enums can get no new variant, as users match on them without a wildcard.
fn exhaustive(form: Form, policy: BadEscape, host: Host<'static>, value: Value) {
    let (Form::Origin | Form::Absolute | Form::Authority | Form::Asterisk) = form;
    let (BadEscape::Refuse | BadEscape::Keep | BadEscape::Replace) = policy;
    let _: Host<'_> = match host {
        Host::Name(name) => Host::Name(name as Cow<'static, str>),
        Host::Ipv4(address) => Host::Ipv4(address as Ipv4Addr),
        Host::Ipv6 { address, zone } => {
            Host::Ipv6 { address: address as Ipv6Addr, zone: zone as Option<Cow<'static, str>> }
        }
        Host::IpvFuture(text) => Host::IpvFuture(text as &'static str),
    };
    let _: Value = match value {
        Value::Text(text) => Value::Text(text as String),
        Value::List(items) => Value::List(items as Vec<Value>),
        Value::Map(map) => Value::Map(map as BTreeMap<String, Value> as Parameters),
    };
}

fn variants() {
    use {BuildError as B, Dialect as D, EncodeSet as E};
    let _ = [B::Scheme, B::Host, B::Segment, B::Key, B::Value, B::Limit];
    let _ = [D::Repeated, D::Comma, D::Pipe, D::Brackets, D::Indexed, D::Nested];
    let _ = [E::Userinfo, E::Segment, E::Path, E::QueryPart, E::Fragment, E::Form, E::Component];
}

#[test]
fn the_default_limits_refuse_no_more_than_they_did() {
    let Limits { length, segments, pairs, depth, index, .. } = Limits::default();
    let limits: [usize; 5] = [length, segments, pairs, depth, index];
    assert!(limits.iter().zip([8192, 256, 1000, 5, 999]).all(|(now, then)| *now >= then), "{limits:?}");
}

#[test]
fn each_kind_of_error_keeps_its_name() {
    for (kind, name) in [
        (ErrorKind::Empty, "empty"),
        (ErrorKind::InvalidByte, "invalid-byte"),
        (ErrorKind::InvalidEscape, "invalid-escape"),
        (ErrorKind::InvalidUtf8, "invalid-utf8"),
        (ErrorKind::InvalidIpLiteral, "invalid-ip-literal"),
        (ErrorKind::InvalidPort, "invalid-port"),
        (ErrorKind::ColonInFirstSegment, "colon-in-first-segment"),
        (ErrorKind::MissingScheme, "missing-scheme"),
        (ErrorKind::InvalidBase, "invalid-base"),
        (ErrorKind::MissingSlash, "missing-slash"),
        (ErrorKind::ControlCharacter, "control-character"),
        (ErrorKind::DotSegment, "dot-segment"),
        (ErrorKind::EmptyField, "empty-field"),
        (ErrorKind::EmptyKey, "empty-key"),
        (ErrorKind::InvalidKey, "invalid-key"),
        (ErrorKind::ConflictingKey, "conflicting-key"),
        (ErrorKind::ForbiddenKey, "forbidden-key"),
        (ErrorKind::InvalidIndex, "invalid-index"),
        (ErrorKind::TooLong, "too-long"),
        (ErrorKind::TooManySegments, "too-many-segments"),
        (ErrorKind::TooManyPairs, "too-many-pairs"),
        (ErrorKind::TooDeep, "too-deep"),
        (ErrorKind::CharacterNotAllowed, "character-not-allowed"),
        (ErrorKind::UnknownScheme, "unknown-scheme"),
        (ErrorKind::MissingHost, "missing-host"),
        (ErrorKind::UnexpectedComponent, "unexpected-component"),
        (ErrorKind::InvalidPath, "invalid-path"),
        (ErrorKind::InvalidDomain, "invalid-domain"),
        (ErrorKind::UnexpectedFragment, "unexpected-fragment"),
    ] {
        assert_eq!(kind.name(), name);
    }
}

#[cfg(feature = "idn")]
mod idn {
    use urldiff::strict::idn::{self, Warning, WarningKind};

    use super::{Debug, Display, Error, Hash};

    implements!(Warning => Clone + Debug + Display + Eq);
    implements!(WarningKind => Copy + Debug + Eq + Hash);

    fn items(Warning { label, kind, looks_like, .. }: Warning) -> (String, WarningKind, Option<String>) {
        let _: [fn(&str) -> Result<String, Error>; 2] = [idn::to_ascii, idn::to_unicode];
        let _: fn(&str) -> Vec<Warning> = idn::warnings;
        let _ = [WarningKind::MixedScript, WarningKind::Confusable];
        (label, kind, looks_like)
    }
}
