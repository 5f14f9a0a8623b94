//! A parser of RFC 3986's URI-reference. It validates every component and normalizes nothing.

/// The components as they were written, without their delimiters.
#[derive(Debug, PartialEq, Eq)]
pub struct Url {
    pub scheme: Option<String>,
    pub userinfo: Option<String>,
    pub host: Option<String>,
    pub port: Option<String>,
    pub path: String,
    pub query: Option<String>,
    pub fragment: Option<String>,
}

/// What is before the first delimiter, and what is after it if there is one.
fn cut<'a>(text: &'a str, delimiter: &str) -> (&'a str, Option<&'a str>) {
    match text.split_once(delimiter) {
        Some((before, after)) => (before, Some(after)),
        None => (text, None),
    }
}

/// `*( unreserved / sub-delims / extra )`
fn is_plain(text: &str, extra: &[u8]) -> bool {
    text.bytes().all(|byte| {
        byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=".contains(&byte) || extra.contains(&byte)
    })
}

/// `*( unreserved / sub-delims / extra / pct-encoded )`
fn is_encoded(text: &str, extra: &[u8]) -> bool {
    text.split('%').all(|part| is_plain(part, extra))
        && text.split('%').skip(1).all(|part| part.get(..2).is_some_and(is_hex))
}

/// `1*HEXDIG`
fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// `*DIGIT`
fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

fn is_dec_octet(text: &str) -> bool {
    is_digits(text) && text.parse::<u8>().is_ok() && (text == "0" || !text.starts_with('0'))
}

fn is_ipv4_address(text: &str) -> bool {
    text.split('.').count() == 4 && text.split('.').all(is_dec_octet)
}

fn is_ipv6_address(text: &str) -> bool {
    let text = match text.rsplit_once(':') {
        // It stands for two groups.
        Some((head, last)) if is_ipv4_address(last) => format!("{head}:0:0"),
        _ => text.to_owned(),
    };
    let (left, right) = cut(&text, "::");
    let sides = [left, right.unwrap_or("")].into_iter().filter(|side| !side.is_empty());
    let groups: Vec<&str> = sides.flat_map(|side| side.split(':')).collect();
    let fits = if right.is_none() { groups.len() == 8 } else { groups.len() <= 7 };
    fits && groups.iter().all(|group| group.len() <= 4 && is_hex(group))
}

fn is_ipv_future(text: &str) -> bool {
    match text.strip_prefix(['v', 'V']).and_then(|rest| rest.split_once('.')) {
        Some((version, address)) => is_hex(version) && !address.is_empty() && is_plain(address, b":"),
        None => false,
    }
}

fn is_host(text: &str) -> bool {
    match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(literal) => is_ipv6_address(literal) || is_ipv_future(literal),
        None => is_encoded(text, b""),
    }
}

fn split_authority(text: &str) -> (Option<&str>, Option<&str>, Option<&str>) {
    let (userinfo, rest) = match text.rsplit_once('@') {
        Some((userinfo, rest)) => (Some(userinfo), rest),
        None => (None, text),
    };
    match rest.rsplit_once(':') {
        Some((host, port)) if !port.contains(']') => (userinfo, Some(host), Some(port)),
        _ => (userinfo, Some(rest), None),
    }
}

/// The components, or `None` if the text is invalid.
#[allow(unused_mut, reason = "a planted fault may change any component")]
pub fn parse(text: &str) -> Option<Url> {
    let (rest, mut fragment) = cut(text, "#");
    let (rest, mut query) = cut(rest, "?");
    let (mut scheme, mut path) = match rest.split_once(':') {
        Some((first, after_colon)) if !first.contains('/') => (Some(first), after_colon),
        _ => (None, rest),
    };
    let (mut userinfo, mut host, mut port) = (None, None, None);
    if let Some(rest) = path.strip_prefix("//") {
        let (authority, _) = cut(rest, "/");
        path = &rest[authority.len()..];
        (userinfo, host, port) = split_authority(authority);
    }

    let valid = scheme.is_none_or(is_scheme)
        && userinfo.is_none_or(|userinfo| is_encoded(userinfo, b":"))
        && host.is_none_or(is_host)
        && port.is_none_or(is_digits)
        && is_encoded(path, b":@/")
        && query.is_none_or(|query| is_encoded(query, b":@/?"))
        && fragment.is_none_or(|fragment| is_encoded(fragment, b":@/?"));
    if !valid {
        return None;
    }

    // A fault is planted here.

    Some(Url {
        scheme: scheme.map(str::to_owned),
        userinfo: userinfo.map(str::to_owned),
        host: host.map(str::to_owned),
        port: port.map(str::to_owned),
        path: path.to_owned(),
        query: query.map(str::to_owned),
        fragment: fragment.map(str::to_owned),
    })
}
