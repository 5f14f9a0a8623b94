//! From RFC 3986 to the URL Standard: the steps that rewrite or refuse a host.

use crate::model::Component::{Host, Port, Scheme, Userinfo};
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::standards_differ::rewriting::{Rewriting, StepResult};
use crate::oracle::causes::{Cause, Example::Parse, Stance};
use crate::whatwg::{self, host, ipv4, ipv6, percent};

pub(crate) static ALL: &[&Cause] = &[
    &FILE_AUTHORITY,
    &EMPTY_HOST,
    &IPVFUTURE,
    &IPV6_SPELLING,
    &HOST_DECODED,
    &HOST_LOWERCASED,
    &IDNA,
    &FORBIDDEN_IN_HOST,
    &IPV4_NUMBER,
    &FILE_LOCALHOST,
];

static FILE_AUTHORITY: Cause = Cause {
    name: "file-authority",
    text: "The URL Standard refuses a userinfo or a port in a file URL. RFC 3986 has one authority for all schemes.",
    clauses: &[Url("file host state", "file-host-state"), Rfc(3986, "3.2")],
    examples: &[Parse("file://a.example:81/p")],
    stance: Stance::StandardsDiffer,
};

static EMPTY_HOST: Cause = Cause {
    name: "empty-host",
    text: "The URL Standard refuses an empty host in http, https, ws, wss and ftp URLs, and beside a userinfo or \
           a port. RFC 3986 allows it.",
    clauses: &[Url("host state", "host-state"), Rfc(3986, "3.2.2")],
    examples: &[Parse("udp://:2223")],
    stance: Stance::StandardsDiffer,
};

static IPVFUTURE: Cause = Cause {
    name: "ipvfuture",
    text: "The URL Standard allows only IPv6 between brackets. RFC 3986 also allows `[v1.x]`.",
    clauses: &[Url("host parser", "concept-host-parser"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[v1.a.example]/")],
    stance: Stance::StandardsDiffer,
};

static IPV6_SPELLING: Cause = Cause {
    name: "ipv6-spelling",
    text: "The URL Standard writes an IPv6 address in its shortest form, in hexadecimal throughout.",
    clauses: &[Url("IPv6 serializer", "concept-ipv6-serializer"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://[::ffff:127.0.0.1]/")],
    stance: Stance::StandardsDiffer,
};

static HOST_DECODED: Cause = Cause {
    name: "host-decoded",
    text: "The URL Standard decodes the escapes in a domain. RFC 3986 keeps them, so a check on its host sees \
           another name.",
    clauses: &[Url("host parser", "concept-host-parser"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://%62.example/")],
    stance: Stance::StandardsDiffer,
};

static HOST_LOWERCASED: Cause = Cause {
    name: "host-lowercased",
    text: "The URL Standard lowercases a domain. RFC 3986 keeps its case.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://A.example/")],
    stance: Stance::StandardsDiffer,
};

static IDNA: Cause = Cause {
    name: "idna",
    text: "The URL Standard maps a domain that is not ASCII by UTS #46: characters vanish, turn into ASCII ones or \
           into Punycode, or are refused. To RFC 3986 they are escaped bytes.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://b%E3%80%82example/")],
    stance: Stance::StandardsDiffer,
};

static FORBIDDEN_IN_HOST: Cause = Cause {
    name: "forbidden-in-host",
    text: "The URL Standard refuses a domain that decodes to a control character, a space or a delimiter. RFC 3986 \
           allows any escape.",
    clauses: &[Url("forbidden domain code point", "forbidden-domain-code-point"), Rfc(3986, "3.2.2")],
    examples: &[Parse("http://a.example%2Fb.example/")],
    stance: Stance::StandardsDiffer,
};

static IPV4_NUMBER: Cause = Cause {
    name: "ipv4-number",
    text: "The URL Standard reads a host that ends in a number as an IPv4 address, in decimal, octal or \
           hexadecimal and in one to four parts, or refuses it. To RFC 3986 all but a dotted quad is a name.",
    clauses: &[Url("IPv4 parser", "concept-ipv4-parser"), Rfc(3986, "7.4")],
    examples: &[Parse("http://0x7f.1/")],
    stance: Stance::StandardsDiffer,
};

static FILE_LOCALHOST: Cause = Cause {
    name: "file-localhost",
    text: "The URL Standard empties the host `localhost` in a file URL.",
    clauses: &[Url("file host state", "file-host-state"), Rfc(3986, "3.2.2")],
    examples: &[Parse("file://localhost/p")],
    stance: Stance::StandardsDiffer,
};

pub(super) fn apply(rewriting: &mut Rewriting) -> StepResult {
    let scheme = rewriting.value(Scheme);
    let (is_file, is_special) = (scheme == b"file", whatwg::is_special(scheme));
    let has_more_than_host = rewriting.now.value(Userinfo).or(rewriting.now.value(Port)).is_some();
    match rewriting.now.value(Host) {
        _ if is_file && has_more_than_host => Err(&FILE_AUTHORITY),
        Some([]) if has_more_than_host || is_special && !is_file => Err(&EMPTY_HOST),
        None | Some([]) => Ok(()),
        Some([b'[', literal @ .., b']']) => {
            let address = ipv6::parse(literal).map_err(|_| &IPVFUTURE)?;
            rewriting.rewrite(&IPV6_SPELLING, Host, Some(ipv6::serialize(address).as_bytes()));
            Ok(())
        }
        Some(_) if is_special => domain(rewriting, is_file),
        Some(name) if name.iter().any(|&byte| host::FORBIDDEN_IN_HOST.contains(byte)) => {
            Err(&FORBIDDEN_IN_HOST)
        }
        Some(_) => Ok(()),
    }
}

fn domain(rewriting: &mut Rewriting, is_file: bool) -> StepResult {
    let mut name = percent::decode(rewriting.value(Host)).into_owned();
    rewriting.rewrite(&HOST_DECODED, Host, Some(&name));
    name.make_ascii_lowercase();
    rewriting.rewrite(&HOST_LOWERCASED, Host, Some(&name));
    if !name.is_ascii() {
        name = whatwg::uts46::to_ascii(&name).filter(|name| !name.is_empty()).ok_or(&IDNA)?.into_bytes();
        rewriting.rewrite(&IDNA, Host, Some(&name));
    }
    if name.iter().any(|&byte| host::FORBIDDEN_IN_DOMAIN.contains(byte)) {
        return Err(&FORBIDDEN_IN_HOST);
    }
    let name = String::from_utf8_lossy(&name);
    if ipv4::ends_in_a_number(&name) {
        let address = ipv4::parse(&name).map_err(|_| &IPV4_NUMBER)?;
        rewriting.rewrite(&IPV4_NUMBER, Host, Some(ipv4::serialize(address).as_bytes()));
    } else if is_file && name == "localhost" {
        rewriting.rewrite(&FILE_LOCALHOST, Host, Some(b""));
    }
    Ok(())
}
