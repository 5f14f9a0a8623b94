//! The guards, by example. `command/audit.rs` sets the search on them.

use std::cell::Cell;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use urldiff::guards::{
    CleanUrl, Denial, HostAllowlist, LocalRedirect, OriginAllowlist, PathPrefix, PublicAddress,
    QueryParameter, UrlPrefix,
};

fn table(name: &str) -> io::Result<Vec<IpAddr>> {
    let addresses: &[&str] = match name {
        "a.example" => &["1.2.3.4", "2606::1"],
        "mixed.example" => &["1.2.3.4", "10.0.0.1"],
        "mapped.example" => &["::ffff:10.0.0.1"],
        "empty.example" => &[],
        _ => return Err(io::ErrorKind::NotFound.into()),
    };
    Ok(addresses.iter().map(|address| address.parse().unwrap()).collect())
}

fn range(guard: &PublicAddress, host: &str) -> Option<&'static str> {
    match guard.check(&format!("http://{host}/")) {
        Ok(_) => None,
        Err(Denial::Address { range, .. }) => Some(range),
        Err(other) => panic!("{host}: {other}"),
    }
}

#[test]
fn an_allowlist_goes_by_whole_labels() {
    let guard = HostAllowlist::new().domain("A.example.").name("b.example").name("[::1]").domain("2.3.4");
    for url in ["http://a.example", "HTTPS://X.A.EXAMPLE.:8443/p?q#f", "http://b.example/", "http://[::1]/"] {
        assert_eq!(guard.check(url).map(|uri| uri.as_str()), Ok(url));
    }
    for (url, denial) in [
        ("http://xa.example/", Denial::Host),
        ("http://a.example.c.example/", Denial::Host),
        ("http://x.b.example/", Denial::Host),
        ("http://1.2.3.4/", Denial::Host),
        ("http:///a.example", Denial::Host),
        ("http://c.example@a.example/", Denial::Userinfo),
        ("ftp://a.example/", Denial::Scheme),
        ("http://c.example;.a.example/", Denial::Ambiguous),
        ("http://c.example%2f.a.example/", Denial::Ambiguous),
        ("http://a.example:65616/", Denial::Port),
        (&format!("http://{}a.example/", "a.".repeat(125)), Denial::Ambiguous),
    ] {
        assert_eq!(guard.check(url), Err(denial), "{url}");
    }
    assert!(HostAllowlist::new().domain("").check("http://a.example./").is_err());
}

#[test]
fn every_special_range_is_denied_in_every_notation() {
    let guard = PublicAddress::new();
    for (kind, hosts) in [
        (
            Some("loopback"),
            "127.0.0.1 127.255.255.255 0x7f.1 2130706433 0177.0.0.1 0X7F000001 127.1. [::1] [0:0::1]",
        ),
        (
            Some("private"),
            "10.0.0.1 172.16.0.0 172.31.255.255 192.168.0.1 010.0.0.1 [fc00::] [fd00:ec2::254]",
        ),
        (Some("link-local"), "169.254.0.1 [fe80::1] [febf::]"),
        (Some("shared"), "100.64.0.0 100.127.255.255"),
        (Some("multicast"), "224.0.0.1 239.255.255.255 [ff02::1]"),
        (Some("unspecified"), "0 0.0.0.0 0.1.2.3 0x [::]"),
        (
            Some("reserved"),
            "240.0.0.1 255.255.255.255 192.0.2.1 198.19.0.1 [2001:db8::1] [2001::1] [::127.0.0.1] [64:ff9b:1::1] [fec0::1]",
        ),
        (Some("ipv4-mapped"), "[::ffff:127.0.0.1] [::ffff:a00:1]"),
        (Some("nat64"), "[64:ff9b::10.0.0.1]"),
        (Some("isatap"), "[2600::5efe:a00:1] [2600::200:5efe:127.0.0.1]"),
        (Some("6to4"), "[2002:a00:1::1]"),
        (
            None,
            "1.2.3.4 0x01020304 100.63.255.255 100.128.0.0 172.32.0.0 [2606::1] [::ffff:1.2.3.4] [64:ff9b::1.2.3.4] [2002:102:304::]",
        ),
    ] {
        hosts.split(' ').for_each(|host| assert_eq!(range(&guard, host), kind, "{host}"));
    }
}

/// The layouts are those of RFC 6052, section 2.2, with 10.1.2.3 in them.
#[test]
fn a_custom_nat64_prefix_is_looked_into_at_each_length() {
    for (length, host) in [
        (32, "[2606:1:a01:203::]"),
        (40, "[2606:1:a:102:3::]"),
        (48, "[2606:1:0:a01:2:300::]"),
        (56, "[2606:1:0:a:1:203::]"),
        (64, "[2606:1::a:102:300:0]"),
        (96, "[2606:1::a01:203]"),
    ] {
        let guard = PublicAddress::new().nat64_prefix("2606:1::".parse().unwrap(), length);
        assert_eq!(
            (range(&PublicAddress::new(), host), range(&guard, host)),
            (None, Some("nat64")),
            "{host}"
        );
        assert_eq!(range(&guard, &host.replacen('a', "b", 1)), None, "{host}");
    }
}

#[test]
fn names_ports_and_schemes_are_denied_before_any_look_up() {
    let guard = PublicAddress::new().deny_domain("Corp.example");
    for (url, denial) in [
        ("http://LOCALHOST./", Denial::Host),
        ("http://x.localhost/", Denial::Host),
        ("http://printer.local/", Denial::Host),
        ("http://Metadata.Google.Internal./", Denial::Host),
        ("http://wiki.corp.example/", Denial::Host),
        ("http://:80/", Denial::Host),
        ("http://a.example:22/", Denial::Port),
        ("http://a.example:0/", Denial::Port),
        ("http://@a.example/", Denial::Userinfo),
        ("gopher://a.example/", Denial::Scheme),
        ("http://%6cocalhost/", Denial::Ambiguous),
        ("http://xn--localhost-/", Denial::Ambiguous),
        ("http://1.2.3.256/", Denial::Ambiguous),
    ] {
        assert_eq!(guard.resolve(url, |_| unreachable!()), Err(denial), "{url}");
    }
    assert!(guard.check("http://notcorp.example:8080/").is_ok());
    assert!(guard.ports([22]).check("http://a.example:22/").is_ok());
}

#[test]
fn the_resolver_is_asked_once_and_every_answer_must_pass() {
    let (guard, asked) = (PublicAddress::new(), Cell::new(0));
    let counting = |name: &str| table(name).inspect(|_| asked.set(asked.get() + 1));
    let pinned = guard.resolve("https://A.example./p", counting).unwrap();
    assert_eq!(pinned.addresses(), ["1.2.3.4:443".parse().unwrap(), "[2606::1]:443".parse().unwrap()]);
    assert_eq!((asked.get(), pinned.host(), pinned.port()), (1, "a.example", 443));
    for host in ["mixed.example", "mapped.example"] {
        assert!(matches!(guard.resolve(&format!("http://{host}"), table), Err(Denial::Address { .. })));
    }
    for host in ["empty.example", "unknown.example"] {
        assert_eq!(guard.resolve(&format!("http://{host}"), table), Err(Denial::Unresolved));
    }
    assert_eq!(
        guard.resolve("http://0x01020304", |_| unreachable!()).unwrap().addresses(),
        ["1.2.3.4:80".parse().unwrap()]
    );
}

#[test]
fn each_redirect_is_checked_and_the_sixth_is_denied() {
    let guard = PublicAddress::new();
    let mut hop = guard.resolve("https://a.example/", table).unwrap();
    for location in ["//mixed.example/", "http://127.1/", "file:///p", "/\\b.example"] {
        assert!(guard.follow(&hop, location, table).is_err(), "{location}");
    }
    for _ in 0..5 {
        hop = guard.follow(&hop, "p/", table).unwrap();
    }
    assert_eq!(hop.url(), "https://a.example/p/p/p/p/p/");
    assert_eq!(guard.follow(&hop, "p/", table), Err(Denial::TooManyRedirects));
}

#[test]
fn a_redirect_stays_local() {
    let guard = LocalRedirect::new();
    for location in ["/", "", "?a=//b", "#f", "../p", "/p?next=https://b.example/"] {
        assert_eq!(guard.check(location), Ok(location));
    }
    for location in
        ["///b.example", "/.//b.example", "/%2Fb.example", " //b.example", "https://a.example/", "/\r\nx"]
    {
        assert!(guard.check(location).is_err(), "{location:?}");
    }
}

#[test]
fn a_prefix_is_not_reached_in_any_spelling() {
    let guard = PathPrefix::new("/api/admin/");
    for target in [
        "/api",
        "/api/",
        "/api/admins",
        "/admin/api",
        "/api/x/admin",
        "/api/a;v=1",
        "/api//x",
        "/x?a=%&&/api/admin",
    ] {
        assert!(guard.check(target).is_ok(), "{target}");
    }
    let spellings = "/api/admin /API/Admin/x /api/./admin /x/../api/admin /api/%61dmin /api%2fadmin /api/%2561dmin /api;x/admin \
        /api/admin;x /api/admin/../x /api%5cadmin /api\\admin /api//admin /api/admin%00 /api/ad%2509min /api/admin. \
        /api/admin%3f /%25252525252561 api/admin http://a.example/api/admin";
    spellings.split_whitespace().for_each(|target| assert!(guard.check(target).is_err(), "{target}"));
    assert_eq!(PathPrefix::new("/").check("/x"), Err(Denial::Protected));
}

#[test]
fn a_tunnel_to_a_public_address_is_allowed_and_a_metadata_name_is_not() {
    assert_eq!(range(&PublicAddress::new(), "[2600::5efe:1.2.3.4]"), None);
    assert_eq!(range(&PublicAddress::new(), "[fe80::5efe:1.2.3.4]"), Some("link-local"));
    assert_eq!(PublicAddress::new().check("http://Metadata.TencentYun.com./"), Err(Denial::Host));
}

#[test]
fn a_callback_stays_below_its_prefix() {
    let guard = UrlPrefix::new("https://a.example/cb").unwrap();
    for url in ["https://a.example/cb", "HTTPS://A.example:443/cb/a.b?next=/../x#f"] {
        assert!(guard.check(url).is_ok(), "{url}");
    }
    for end in ["x", "/..", "/%2E%2e/x", "/..;/x", "/%252e%252e/x", "/a%2f..%2f..", "//x", "@b.example"] {
        assert!(guard.check(&format!("https://a.example/cb{end}")).is_err(), "{end}");
    }
    assert!(UrlPrefix::new("https://a.example").unwrap().check("https://a.example/any").is_ok());
    assert!(
        ["https://a.example/cb?a", "https://a.example/../cb", "/cb"]
            .iter()
            .all(|it| UrlPrefix::new(it).is_err())
    );
}

#[test]
fn an_origin_is_compared_as_a_browser_writes_it_and_a_clean_url_has_no_blank() {
    let guard = OriginAllowlist::new()
        .origin("HTTPS://A.example:443/")
        .unwrap()
        .origin("http://b.example:81")
        .unwrap();
    let allowed =
        ["https://a.example", "http://b.example:81", "https://a.example/", "http://b.example", "null", ""];
    assert_eq!(allowed.map(|header| guard.check(header).is_ok()), [true, true, false, false, false, false]);
    assert!((0..=0x20).chain(0x7F..=0xFF).all(|byte| CleanUrl::new().check(&[b'/', byte]).is_err()));
}

#[test]
fn a_parameter_has_one_value_or_none() {
    let guard = QueryParameter::new("role");
    assert_eq!(guard.check("roles=a&x%5Brole%5D=b&r%6fle=c+d"), Ok(Some("c d".to_owned())));
    assert_eq!(guard.check(""), Ok(None));
    for query in [
        "role=a&role=a",
        "role=a&ROLE=b",
        "+role=a",
        "role%00x=a",
        "%5Brole%5D=a",
        "role%5Bx%5D=a",
        "role=%FF",
        "role=%",
    ] {
        assert!(guard.check(query).is_err(), "{query}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_address_is_judged_alike_however_it_is_written(bits: u32) {
        let (guard, address) = (PublicAddress::new(), Ipv4Addr::from(bits));
        let is_public = range(&guard, &address.to_string()).is_none();
        let nat64 = Ipv6Addr::from(0x64_FF9B << 96 | u128::from(bits));
        let six_to_four = Ipv6Addr::from(0x2002 << 112 | u128::from(bits) << 80);
        let [a, ..] = address.octets();
        for host in [bits.to_string(), format!("0x{bits:x}"), format!("{a}.{}", bits & 0xFF_FFFF), format!("[{}]", address.to_ipv6_mapped()), format!("[{nat64}]"), format!("[{six_to_four}]")] {
            prop_assert_eq!(range(&guard, &host).is_none(), is_public, "{}", host);
        }
        prop_assert!(!is_public || !(address.is_private() || address.is_loopback() || address.is_link_local() || address.is_multicast() || address.is_documentation()));
    }
}
