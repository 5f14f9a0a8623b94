//! The kinds of host (RFC 3986, section 3.2.2).

use std::borrow::Cow;
use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use super::grammar::Cursor;
use super::parts::ascii;
use super::percent::{EncodeSet, decode, encode};
use super::{Error, ip};

/// A host, by its kind. `Display` writes it as it stands in a URI.
///
/// Only a dotted quad is an IPv4 address here. `0x7f.1` is a name, although many resolvers read it
/// as a number: see [`Host::may_be_a_number`].
///
/// ```
/// use urldiff::strict::Host;
///
/// assert_eq!(Host::parse("%61.example")?, Host::Name("a.example".into()));
/// assert_eq!(Host::parse("192.0.2.1")?, Host::Ipv4([192, 0, 2, 1].into()));
/// assert!(Host::parse("[fe80::1%25eth0]").is_err());
/// assert!(matches!(Host::parse_with_zone("[fe80::1%25eth0]")?, Host::Ipv6 { zone: Some(zone), .. } if zone == "eth0"));
/// # Ok::<(), urldiff::strict::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Host<'a> {
    /// A registered name, decoded, in the case in which it was written. It may be empty, and may
    /// hold any character, `/`, `@` and NUL too: `idn::to_ascii` checks that it is a DNS name.
    Name(Cow<'a, str>),
    /// An IPv4 address, also one that was written with escapes.
    Ipv4(Ipv4Addr),
    /// An IPv6 address.
    Ipv6 {
        /// The address.
        address: Ipv6Addr,
        /// The decoded zone id (RFC 6874), if one was asked for and given.
        zone: Option<Cow<'a, str>>,
    },
    /// What stands between the brackets of an IPvFuture literal, such as `v1.x`.
    IpvFuture(&'a str),
}

impl<'a> Host<'a> {
    /// Parses a host as it stands in a URI.
    pub fn parse(host: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, Error> {
        Self::checked(Cursor::new(host.as_ref()))
    }

    /// [`Host::parse`], allowing a zone id after `%25`.
    pub fn parse_with_zone(host: &'a (impl AsRef<[u8]> + ?Sized)) -> Result<Self, Error> {
        Self::checked(Cursor::new(host.as_ref()).allowing_zone())
    }

    fn checked(mut cursor: Cursor<'a>) -> Result<Self, Error> {
        cursor.host()?;
        Self::of_valid(ascii(cursor.end()?))
    }

    pub(super) fn of_valid(host: &'a str) -> Result<Self, Error> {
        let Some(literal) = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            let name = decode(host)?;
            let address = name.parse().ok().filter(|_| ip::ipv4_end(name.as_bytes(), 0) == Ok(name.len()));
            return Ok(address.map_or(Self::Name(name), Self::Ipv4));
        };
        let (address, zone) =
            literal.split_once("%25").map_or((literal, None), |(address, zone)| (address, Some(zone)));
        let zone =
            zone.map(decode).transpose().map_err(|error| error.shifted("[%25".len() + address.len()))?;
        Ok(address.parse().map_or(Self::IpvFuture(literal), |address| Self::Ipv6 { address, zone }))
    }

    /// Whether this is a name that a browser or a C resolver may take for an IPv4 address: its last
    /// label is a decimal or hexadecimal number, or is not ASCII and so may be mapped to one. For an
    /// exact answer on such a name, ask about the result of `idn::to_ascii`.
    pub fn may_be_a_number(&self) -> bool {
        let Self::Name(name) = self else { return false };
        match name.strip_suffix('.').unwrap_or(name).rsplit('.').next().unwrap_or_default().as_bytes() {
            label if !label.is_ascii() => true,
            [b'0', b'x' | b'X', digits @ ..] => digits.iter().all(u8::is_ascii_hexdigit),
            digits => !digits.is_empty() && digits.iter().all(u8::is_ascii_digit),
        }
    }
}

impl fmt::Display for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(&encode(&**name, EncodeSet::Userinfo)),
            Self::Ipv4(address) => address.fmt(f),
            Self::Ipv6 { address, zone: None } => write!(f, "[{address}]"),
            Self::Ipv6 { address, zone: Some(zone) } => {
                write!(f, "[{address}%25{}]", encode(&**zone, EncodeSet::Component))
            }
            Self::IpvFuture(literal) => write!(f, "[{literal}]"),
        }
    }
}
