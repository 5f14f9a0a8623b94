//! Why a guard says no.

use std::fmt;
use std::net::IpAddr;

use crate::strict;

/// A guard's refusal. Its text never repeats the input, so it is safe to log or to show.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Denial {
    /// The strict decoder refuses it.
    Invalid(strict::Error),
    /// It is valid, but parsers read it in more than one way.
    Ambiguous,
    /// The scheme is neither http nor https.
    Scheme,
    /// It has a user or a password.
    Userinfo,
    /// The host is missing, or is not allowed.
    Host,
    /// The port is not allowed.
    Port,
    /// An address is not public.
    #[non_exhaustive]
    Address {
        /// The address, as the host or the resolver gave it.
        address: IpAddr,
        /// The kind of range that it is in, such as `loopback` or `nat64`.
        range: &'static str,
    },
    /// The resolver failed, or gave no address.
    Unresolved,
    /// There are more than five redirects.
    TooManyRedirects,
    /// The path is protected, or might be read as one that is.
    Protected,
    /// The scheme or the path is not that of the prefix.
    OutsidePrefix,
}

impl From<strict::Error> for Denial {
    fn from(error: strict::Error) -> Self {
        Self::Invalid(error)
    }
}

impl fmt::Display for Denial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid(error) => return error.fmt(f),
            Self::Address { address, range } => return write!(f, "{address} is not public ({range})"),
            Self::Ambiguous => "it can be read in more than one way",
            Self::Scheme => "the scheme is neither http nor https",
            Self::Userinfo => "it has a user or a password",
            Self::Host => "the host is not allowed",
            Self::Port => "the port is not allowed",
            Self::Unresolved => "the host has no address",
            Self::TooManyRedirects => "too many redirects",
            Self::OutsidePrefix => "it is outside the prefix",
            Self::Protected => "the path is protected",
        })
    }
}

impl std::error::Error for Denial {}
