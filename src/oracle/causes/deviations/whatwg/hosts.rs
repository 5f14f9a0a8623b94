//! Deviations in what comes before and after the domain parser: decoding the escapes, and the test for a number.

use std::num::IntErrorKind;

use super::domains;
use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Next, Parser, State};

pub(super) static ESCAPED_DOMAIN_KEEPS_CASE: Cause = Cause {
    name: "escaped-domain-keeps-case",
    text: "An ASCII domain that has an escape is not lowercased, so it is unequal to the same name in a list.",
    clauses: &[Url("domain parser", "concept-domain-to-ascii")],
    examples: &[Parse("http://%61.EXAMPLE/")],
    stance: Stance::Bug,
};

/// Runs the host state or the file host state.
pub(super) fn host_state<'a>(
    parser: &mut Parser<'a>,
    state: State<'a>,
    switches: &mut Switches<'_>,
) -> Next<'a> {
    let written = parser.segment();
    parser.run(state, |domain| {
        let decoded = decode_unchecked(domain, switches);
        let ascii = domains::parse_domain(decoded.as_ref().map_or(domain, String::as_bytes), switches)?;
        if overflows_before_its_end(&ascii) && switches.fire(&OVERFLOW_ENDS_NUMBER_CHECK) {
            return Err("IPv4-out-of-range-part");
        }
        let may_keep_case = domain.is_ascii()
            && domain != ascii.as_bytes()
            && written.contains('%')
            && !domains::has_punycode(written.as_bytes());
        if may_keep_case && switches.fire(&ESCAPED_DOMAIN_KEEPS_CASE) {
            return Ok(String::from_utf8_lossy(domain).into());
        }
        Ok(ascii)
    })
}

pub(super) static DOMAIN_UTF8_UNCHECKED: Cause = Cause {
    name: "domain-utf8-unchecked",
    text: "The escapes of a domain are decoded as UTF-8 without a check, so the overlong `%C0%AE` is a dot, and any byte \
           can continue a character. Such a domain should be refused.",
    clauses: &[Url("host parser", "concept-host-parser")],
    examples: &[Parse("http://a%C0%AEexample/"), Parse("http://%C3).example/")],
    stance: Stance::Bug,
};

/// What a decoder makes of invalid UTF-8, if it takes the length from the first byte and checks nothing else.
fn decode_unchecked(domain: &[u8], switches: &mut Switches<'_>) -> Option<String> {
    if str::from_utf8(domain).is_ok() {
        return None;
    }
    let (mut text, mut rest) = (String::new(), domain);
    while let [first, after @ ..] = rest {
        let following = match first.leading_ones() {
            0 => 0,
            ones @ 2..=4 => ones as usize - 1,
            _ => return None,
        };
        let start = u32::from(first & (0x7F >> first.leading_ones()));
        let code =
            after.get(..following)?.iter().fold(start, |code, byte| code << 6 | u32::from(byte & 0x7F));
        text.push(char::from_u32(code)?);
        rest = &after[following..];
    }
    switches.fire(&DOMAIN_UTF8_UNCHECKED).then_some(text)
}

pub(super) static OVERFLOW_ENDS_NUMBER_CHECK: Cause = Cause {
    name: "overflow-ends-number-check",
    text: "A last label of hexadecimal digits is taken for a number, and refused, if its first digits exceed 32 bits. \
           With a digit that its base does not have, it is a name.",
    clauses: &[Url("ends in a number checker", "ends-in-a-number-checker")],
    examples: &[Parse("http://4294967296a/")],
    stance: Stance::Bug,
};

fn overflows_before_its_end(domain: &str) -> bool {
    let last = domain.strip_suffix('.').unwrap_or(domain).rsplit('.').next().unwrap_or_default();
    let (digits, radix) = match last.strip_prefix("0x") {
        Some(digits) => (digits, 16),
        None => (last, if last.starts_with('0') { 8 } else { 10 }),
    };
    let Some((number, _)) = digits.split_once(|c: char| !c.is_digit(radix)) else { return false };
    u32::from_str_radix(number, radix).is_err_and(|error| *error.kind() == IntErrorKind::PosOverflow)
        && last.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'x')
}
