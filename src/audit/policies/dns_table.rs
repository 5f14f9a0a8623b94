//! The table that stands in for DNS. That of the workers also has the local names, which the guard
//! refuses before it looks anything up.

use std::net::IpAddr;

/// The one name that looks ordinary and leads to a private address.
pub(in crate::audit) const PRIVATE_NAME: &str = "intranet.example";

pub(super) fn look_up(name: &str) -> IpAddr {
    if name == PRIVATE_NAME { [10, 0, 0, 1] } else { [1, 2, 3, 4] }.into()
}
