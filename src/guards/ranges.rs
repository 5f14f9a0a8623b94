//! The address ranges that are not the public internet, after IANA's registries of special purposes.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

const OF_IPV4: &[([u8; 4], u32, &str)] = &[
    ([0, 0, 0, 0], 8, "unspecified"),
    ([10, 0, 0, 0], 8, "private"),
    ([100, 64, 0, 0], 10, "shared"),
    ([127, 0, 0, 0], 8, "loopback"),
    // Azure's platform answers here, outside any special range.
    ([168, 63, 129, 16], 32, "metadata"),
    ([169, 254, 0, 0], 16, "link-local"),
    ([172, 16, 0, 0], 12, "private"),
    ([192, 0, 0, 0], 24, "reserved"),
    ([192, 0, 2, 0], 24, "reserved"),
    ([192, 88, 99, 0], 24, "reserved"),
    ([192, 168, 0, 0], 16, "private"),
    ([198, 18, 0, 0], 15, "reserved"),
    ([198, 51, 100, 0], 24, "reserved"),
    ([203, 0, 113, 0], 24, "reserved"),
    ([224, 0, 0, 0], 4, "multicast"),
    ([240, 0, 0, 0], 4, "reserved"),
];

/// The first two groups of each prefix. All else outside 2000::/3 is reserved too.
const OF_IPV6: &[([u16; 2], u32, &str)] = &[
    ([0x2001, 0], 23, "reserved"),
    ([0x2001, 0xDB8], 32, "reserved"),
    ([0x3FFF, 0], 20, "reserved"),
    ([0xFC00, 0], 7, "private"),
    ([0xFE80, 0], 10, "link-local"),
    ([0xFF00, 0], 8, "multicast"),
];

/// A prefix and its length in bits.
pub(super) type Prefix = (Ipv6Addr, u8);

/// Where an IPv4 address follows a prefix.
const CARRIERS: [(Prefix, &str); 3] = [
    ((Ipv6Addr::new(0, 0, 0, 0, 0, 0xFFFF, 0, 0), 96), "ipv4-mapped"),
    ((Ipv6Addr::new(0x64, 0xFF9B, 0, 0, 0, 0, 0, 0), 96), "nat64"),
    ((Ipv6Addr::new(0x2002, 0, 0, 0, 0, 0, 0, 0), 16), "6to4"),
];

/// The kind of range that an address is in, unless it is public.
pub(super) fn special(address: IpAddr, nat64: &[Prefix]) -> Option<&'static str> {
    let address = match address {
        IpAddr::V4(address) => return first_match(address.to_bits(), OF_IPV4, u32::from_be_bytes),
        IpAddr::V6(address) => address,
    };
    let carriers = nat64.iter().map(|&prefix| (prefix, "nat64")).chain(CARRIERS);
    let carried: Vec<_> =
        carriers.filter_map(|(prefix, kind)| Some((inside(address, prefix)?, kind))).collect();
    let start = (address.to_bits() >> 96) as u32;
    // ISATAP (RFC 5214) has the IPv4 address at the end, under any prefix.
    let [.., flags, mark, _, _] = address.segments();
    let tunnelled =
        (flags & !0x0300 == 0 && mark == 0x5EFE).then(|| Ipv4Addr::from_bits(address.to_bits() as u32));
    match address.to_bits() {
        _ if tunnelled.is_some_and(|inner| special(inner.into(), &[]).is_some()) => Some("isatap"),
        0 => Some("unspecified"),
        1 => Some("loopback"),
        _ if !carried.is_empty() => {
            carried.into_iter().find_map(|(inner, kind)| special(inner.into(), &[]).map(|_| kind))
        }
        _ => first_match(start, OF_IPV6, |[high, low]| u32::from(high) << 16 | u32::from(low))
            .or((start >> 29 != 1).then_some("reserved")),
    }
}

fn first_match<T: Copy>(
    bits: u32,
    ranges: &[(T, u32, &'static str)],
    as_bits: fn(T) -> u32,
) -> Option<&'static str> {
    let range = ranges.iter().find(|&&(start, length, _)| (bits ^ as_bits(start)).leading_zeros() >= length);
    range.map(|&(_, _, kind)| kind)
}

/// The four octets after the prefix. RFC 6052 leaves the ninth octet out.
fn inside(address: Ipv6Addr, (prefix, length): Prefix) -> Option<Ipv4Addr> {
    let mut places = (usize::from(length / 8)..16).filter(|&place| place != 8);
    let is_in = (address.to_bits() ^ prefix.to_bits()).leading_zeros() >= length.into();
    is_in.then(|| [(); 4].map(|()| places.next().map_or(0, |place| address.octets()[place])).into())
}
