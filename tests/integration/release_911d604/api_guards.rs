//! All of `urldiff::guards`. These functions are there to be compiled.
#![allow(dead_code, clippy::type_complexity, clippy::extra_unused_lifetimes)]

use std::fmt::Debug;
use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use urldiff::guards::{
    Denial, Destination, HostAllowlist, LocalRedirect, PathPrefix, PublicAddress, QueryParameter,
};
use urldiff::strict::{Error, Uri};

implements!(HostAllowlist, LocalRedirect, PublicAddress => Clone + Debug + Default);
implements!(PathPrefix, QueryParameter => Clone + Debug);
implements!(Destination, Denial => Clone + Debug + Eq);
implements!(Denial => std::error::Error + From<Error>);

fn methods<'a, T, P, R>()
where
    T: AsRef<[u8]> + ?Sized + 'a,
    P: IntoIterator<Item = u16>,
    R: FnOnce(&str) -> io::Result<Vec<IpAddr>>,
{
    let _: fn() -> HostAllowlist = HostAllowlist::new;
    let _: [fn(HostAllowlist, &str) -> HostAllowlist; 2] = [HostAllowlist::name, HostAllowlist::domain];
    let _: fn(&HostAllowlist, &'a T) -> Result<Uri<'a>, Denial> = HostAllowlist::check;

    let _: fn() -> LocalRedirect = LocalRedirect::new;
    let _: fn(LocalRedirect, HostAllowlist) -> LocalRedirect = LocalRedirect::or_hosts;
    let _: fn(&LocalRedirect, &'a T) -> Result<&'a str, Denial> = LocalRedirect::check;

    let _: fn(&str) -> PathPrefix = PathPrefix::new;
    let _: fn(&PathPrefix, &'a T) -> Result<&'a str, Denial> = PathPrefix::check;

    let _: fn(&str) -> QueryParameter = QueryParameter::new;
    let _: fn(&QueryParameter, &T) -> Result<Option<String>, Denial> = QueryParameter::check;

    let _: fn() -> PublicAddress = PublicAddress::new;
    let _: fn(PublicAddress, P) -> PublicAddress = PublicAddress::ports;
    let _: fn(PublicAddress, &str) -> PublicAddress = PublicAddress::deny_domain;
    let _: fn(PublicAddress, Ipv6Addr, u8) -> PublicAddress = PublicAddress::nat64_prefix;
    let _: fn(&PublicAddress, &T) -> Result<Destination, Denial> = PublicAddress::check;
    let _: fn(&PublicAddress, &T, R) -> Result<Destination, Denial> = PublicAddress::resolve;
    let _: fn(&PublicAddress, &Destination, &T, R) -> Result<Destination, Denial> = PublicAddress::follow;

    let _: [fn(&Destination) -> &str; 2] = [Destination::url, Destination::host];
    let _: fn(&Destination) -> u16 = Destination::port;
    let _: fn(&Destination) -> &[SocketAddr] = Destination::addresses;
}

fn variants(denial: Denial) {
    use Denial::{Ambiguous, Host, Port, Protected, Scheme, TooManyRedirects, Unresolved, Userinfo};
    let _ = [Ambiguous, Scheme, Userinfo, Host, Port, Unresolved, TooManyRedirects, Protected];
    let _: fn(Error) -> Denial = Denial::Invalid;
    if let Denial::Address { address, range, .. } = denial {
        let _: (IpAddr, &'static str) = (address, range);
    }
}
