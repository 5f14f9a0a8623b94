//! Hosts that are addresses.

use std::net::{Ipv4Addr, Ipv6Addr};

/// The address that `inet_aton` makes of a name in lowercase: up to four parts, each decimal, octal or
/// hexadecimal, of which the last fills the rest.
pub(crate) fn as_ipv4(name: &str) -> Option<Ipv4Addr> {
    from_parts(name, 8)
}

/// Java and others read a part with a leading zero as decimal.
pub(super) fn as_ipv4_without_octal(name: &str) -> Option<Ipv4Addr> {
    from_parts(name, 10)
}

pub(super) fn as_ipv6(host: &str) -> Option<Ipv6Addr> {
    host.strip_prefix('[')?.strip_suffix(']')?.parse().ok()
}

fn from_parts(name: &str, radix_after_zero: u32) -> Option<Ipv4Addr> {
    let number = |part: &str| match part.strip_prefix("0x") {
        _ if part.contains('+') => None,
        // Browsers take a bare `0x` for zero.
        Some(digits) => u32::from_str_radix(if digits.is_empty() { "0" } else { digits }, 16).ok(),
        None => u32::from_str_radix(part, if part.starts_with('0') { radix_after_zero } else { 10 }).ok(),
    };
    let mut parts: Vec<u32> = name.split('.').map(number).collect::<Option<_>>()?;
    let mut octets = parts.pop()?.to_be_bytes();
    if parts.len() > 3 || octets[..parts.len()].iter().any(|&octet| octet != 0) {
        return None;
    }
    for (octet, part) in octets.iter_mut().zip(parts) {
        *octet = part.try_into().ok()?;
    }
    Some(octets.into())
}
