//! From RFC 3986 to the URL Standard: the steps that rewrite a field in its place.

use crate::model::Component::{self, Fragment, Host, Path, Port, Query, Scheme, Userinfo};
use crate::operations::plain_split;
use crate::oracle::causes::Clause::{Rfc, Url};
use crate::oracle::causes::Example::{Parse, Resolve};
use crate::oracle::causes::standards_differ::rewriting::{Rewriting, StepResult};
use crate::oracle::causes::{Cause, Stance};
use crate::strict::{charset::Charset, parts::Parts, split};
use crate::whatwg::{self, percent};

pub(crate) static ALL: &[&Cause] = &[
    &STRAY_BYTE,
    &BAD_ESCAPE,
    &COLON_IN_REFERENCE,
    &SCHEME_LOWERCASED,
    &EMPTY_CREDENTIALS,
    &PORT_RANGE,
    &PORT_SPELLING,
    &DEFAULT_PORT,
    &BYTES_ESCAPED,
];

pub(crate) static STRAY_BYTE: Cause = Cause {
    name: "stray-byte",
    text: "The URL Standard goes on past most characters that RFC 3986 does not allow: brackets, spaces, quotes, \
           a second `@` or `#`, and all that is not ASCII.",
    clauses: &[Url("invalid-URL-unit", "invalid-url-unit"), Rfc(3986, "2")],
    examples: &[Parse("http://a.example/?k[]=1")],
    stance: Stance::StandardsDiffer,
};

pub(crate) static BAD_ESCAPE: Cause = Cause {
    name: "bad-escape",
    text: "The URL Standard keeps a `%` that two hexadecimal digits do not follow. RFC 3986 refuses it.",
    clauses: &[Url("invalid-URL-unit", "invalid-url-unit"), Rfc(3986, "2.1")],
    examples: &[Parse("http://a.example/%u0041")],
    stance: Stance::StandardsDiffer,
};

static COLON_IN_REFERENCE: Cause = Cause {
    name: "colon-in-reference",
    text: "The URL Standard resolves `1:b` as a path. RFC 3986 allows no colon in a relative path's first segment.",
    clauses: &[Url("scheme state", "scheme-state"), Rfc(3986, "4.2")],
    examples: &[Resolve("1:b", "https://a.example/")],
    stance: Stance::StandardsDiffer,
};

static SCHEME_LOWERCASED: Cause = Cause {
    name: "scheme-lowercased",
    text: "The URL Standard lowercases the scheme. RFC 3986 keeps its case.",
    clauses: &[Url("scheme state", "scheme-state"), Rfc(3986, "3.1")],
    examples: &[Parse("HTTP://a.example/")],
    stance: Stance::StandardsDiffer,
};

static EMPTY_CREDENTIALS: Cause = Cause {
    name: "empty-credentials",
    text: "The URL Standard forgets an empty userinfo, and the colon before an empty password.",
    clauses: &[Url("URL serializer", "concept-url-serializer"), Rfc(3986, "3.2.1")],
    examples: &[Parse("http://@a.example/")],
    stance: Stance::StandardsDiffer,
};

static PORT_RANGE: Cause = Cause {
    name: "port-range",
    text: "The URL Standard refuses a port above 65535. RFC 3986 allows any digits.",
    clauses: &[Url("port state", "port-state"), Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:65616/")],
    stance: Stance::StandardsDiffer,
};

static PORT_SPELLING: Cause = Cause {
    name: "port-spelling",
    text: "The URL Standard keeps a port as a number: leading zeros go, and so does an empty port.",
    clauses: &[Url("port state", "port-state"), Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:081/")],
    stance: Stance::StandardsDiffer,
};

static DEFAULT_PORT: Cause = Cause {
    name: "default-port",
    text: "The URL Standard drops a port that is its scheme's default.",
    clauses: &[Url("port state", "port-state"), Rfc(3986, "3.2.3")],
    examples: &[Parse("http://a.example:80/")],
    stance: Stance::StandardsDiffer,
};

static BYTES_ESCAPED: Cause = Cause {
    name: "bytes-escaped",
    text: "The URL Standard percent-encodes some bytes of each component, a few of them valid in RFC 3986: `'` in \
           a query, and `;`, `=` and a second `:` in a userinfo.",
    clauses: &[Url("percent-encoded bytes", "percent-encoded-bytes"), Rfc(3986, "2.1")],
    examples: &[Parse("http://a.example/?k='")],
    stance: Stance::StandardsDiffer,
};

/// Names what is still invalid in the reference after it was rewritten, and passes all the same.
pub(super) fn tolerate_stray_bytes(rewriting: &mut Rewriting, reference: &Parts<'_>) {
    let Parts { userinfo, host, path, query, fragment, .. } = *reference;
    let name = host.filter(|host| !host.starts_with(b"["));
    let parts =
        [(Userinfo, userinfo), (Host, name), (Path, Some(path)), (Query, query), (Fragment, fragment)];
    let strays = || {
        parts
            .iter()
            .flat_map(|&(component, part)| plain_split::stray_bytes(component, part.unwrap_or_default()))
    };
    if strays().any(|byte| byte != b'%') {
        rewriting.accept(&STRAY_BYTE);
    }
    if strays().any(|byte| byte == b'%') {
        rewriting.accept(&BAD_ESCAPE);
    }
    if plain_split::has_colon_in_first_segment(reference) {
        rewriting.accept(&COLON_IN_REFERENCE);
    }
}

pub(super) fn lowercase_scheme(rewriting: &mut Rewriting) {
    if rewriting.value(Scheme).iter().any(u8::is_ascii_uppercase) {
        rewriting.rewrite(&SCHEME_LOWERCASED, Scheme, Some(&rewriting.value(Scheme).to_ascii_lowercase()));
    }
}

pub(super) fn apply(rewriting: &mut Rewriting) -> StepResult {
    credentials(rewriting);
    port(rewriting)?;
    let is_special = whatwg::is_special(rewriting.value(Scheme));
    escape(rewriting, Host, &percent::C0_CONTROL);
    if rewriting.now.parts().is_opaque() {
        escape(rewriting, Path, &percent::C0_CONTROL);
        escape_last_space(rewriting);
    } else {
        escape(rewriting, Path, &percent::PATH);
    }
    escape(rewriting, Query, if is_special { &percent::SPECIAL_QUERY } else { &percent::QUERY });
    escape(rewriting, Fragment, &percent::FRAGMENT);
    Ok(())
}

fn credentials(rewriting: &mut Rewriting) {
    let Some(userinfo) = rewriting.now.value(Userinfo).map(<[u8]>::to_vec) else { return };
    let (user, password) = split::cut(&userinfo, memchr::memchr(b':', &userinfo));
    let Some(password) = password.filter(|password| !password.is_empty()) else {
        rewriting.rewrite(&EMPTY_CREDENTIALS, Userinfo, Some(user).filter(|user| !user.is_empty()));
        return escape(rewriting, Userinfo, &percent::USERINFO);
    };
    let escaped = [user, password].map(|part| percent::encode(part, &percent::USERINFO)).join(":");
    rewriting.rewrite(&BYTES_ESCAPED, Userinfo, Some(escaped.as_bytes()));
}

fn port(rewriting: &mut Rewriting) -> StepResult {
    let digits = rewriting.value(Port);
    let number = digits.iter().try_fold(0_u16, |number, &digit| {
        number.checked_mul(10)?.checked_add(digit.is_ascii_digit().then(|| u16::from(digit - b'0'))?)
    });
    let number = if digits.is_empty() { None } else { Some(number.ok_or(&PORT_RANGE)?) };
    rewriting.rewrite(
        &PORT_SPELLING,
        Port,
        number.map(|number| number.to_string()).as_deref().map(str::as_bytes),
    );
    if number.is_some() && number == whatwg::default_port(rewriting.value(Scheme)) {
        rewriting.rewrite(&DEFAULT_PORT, Port, None);
    }
    Ok(())
}

fn escape(rewriting: &mut Rewriting, component: Component, set: &Charset) {
    if rewriting.value(component).iter().any(|&byte| set.contains(byte)) {
        rewriting.rewrite(
            &BYTES_ESCAPED,
            component,
            Some(percent::encode(rewriting.value(component), set).as_bytes()),
        );
    }
}

/// An opaque path can only end in a space if a query or a fragment follows.
fn escape_last_space(rewriting: &mut Rewriting) {
    if let Some(start) = rewriting.value(Path).strip_suffix(b" ") {
        rewriting.rewrite(&BYTES_ESCAPED, Path, Some(&[start, b"%20"].concat()));
    }
}
