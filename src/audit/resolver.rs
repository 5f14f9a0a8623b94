//! The table that stands in for DNS. The workers that run a validator have the same one.

use std::net::IpAddr;

/// The one name that looks ordinary and leads to a private address.
pub(super) const PRIVATE_NAME: &str = "intranet.example";

pub(super) fn look_up(name: &str) -> IpAddr {
    if name == PRIVATE_NAME { [10, 0, 0, 1] } else { [1, 2, 3, 4] }.into()
}
