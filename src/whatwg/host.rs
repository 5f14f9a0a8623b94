//! The host parser. It gives the host in its serialized form.

use super::{Failure, ipv4, ipv6, percent};
use crate::strict::charset::Charset;

pub(crate) static FORBIDDEN_IN_HOST: Charset = Charset::of(b"\0\t\n\r #/:<>?@[\\]^|");
pub(crate) static FORBIDDEN_IN_DOMAIN: Charset =
    FORBIDDEN_IN_HOST.or(&Charset::range(0, 0x1F)).with(b"%\x7F");

/// Punycode takes quadratic time, so the reference gives no verdict on a longer domain that needs it.
const LONGEST_UNICODE_DOMAIN: usize = 16_384;

/// Not a failure of the standard's: see [`LONGEST_UNICODE_DOMAIN`].
pub(crate) const NO_VERDICT: Failure = "domain too long for the reference";

/// What the host parser runs as the domain parser. In the standard, that is [`parse_domain`].
pub(crate) trait DomainParser: FnOnce(&[u8]) -> Result<String, Failure> {}
impl<F: FnOnce(&[u8]) -> Result<String, Failure>> DomainParser for F {}

pub(super) fn parse(
    input: &str,
    is_opaque: bool,
    parse_domain: impl DomainParser,
) -> Result<String, Failure> {
    if let Some(rest) = input.strip_prefix('[') {
        let address = rest.strip_suffix(']').ok_or("IPv6-unclosed")?;
        return ipv6::parse(address.as_bytes()).map(ipv6::serialize);
    }
    if is_opaque {
        return parse_opaque(input);
    }
    let domain = parse_domain(&percent::decode(input.as_bytes()))?;
    if ipv4::ends_in_a_number(&domain) { ipv4::parse(&domain).map(ipv4::serialize) } else { Ok(domain) }
}

fn parse_opaque(input: &str) -> Result<String, Failure> {
    if input.bytes().any(|byte| FORBIDDEN_IN_HOST.contains(byte)) {
        return Err("host-invalid-code-point");
    }
    Ok(percent::encode(input, &percent::C0_CONTROL))
}

/// The domain parser, with beStrict false. `to_ascii` is Unicode ToASCII.
pub(crate) fn parse_domain(
    domain: &[u8],
    to_ascii: impl FnOnce(&[u8]) -> Option<String>,
) -> Result<String, Failure> {
    let result = if domain.is_ascii() {
        String::from_utf8_lossy(domain).to_ascii_lowercase()
    } else if domain.len() > LONGEST_UNICODE_DOMAIN {
        return Err(NO_VERDICT);
    } else {
        to_ascii(domain).ok_or("domain-to-ASCII")?
    };
    if result.is_empty() || result.bytes().any(|byte| FORBIDDEN_IN_DOMAIN.contains(byte)) {
        return Err("domain-to-ASCII");
    }
    Ok(result)
}
