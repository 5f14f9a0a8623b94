//! Stands for your own crate.

/// The host of a web address. It takes the userinfo to end at the first `@`, and forgets IPv6 addresses.
pub fn host(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("http://").or(url.strip_prefix("https://"))?;
    let authority = rest.split(['/', '?', '#']).next()?;
    authority.split_once('@').map_or(authority, |(_, host)| host).split(':').next()
}
