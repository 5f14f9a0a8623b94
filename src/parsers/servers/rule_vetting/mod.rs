//! The user's own rules for a server. Only what is listed gets into a configuration, so that no rule can
//! make a server connect, read a file or load a module.

pub(super) mod haproxy;
pub(super) mod nginx;

/// A line's number, and what is wrong on it.
pub(super) type Refusal = (usize, String);

fn refuse_address(word: &str) -> Result<(), String> {
    let start = word.split('/').next().unwrap_or_default();
    let is_address =
        start.parse::<std::net::IpAddr>().is_ok() || start.parse::<std::net::SocketAddr>().is_ok();
    if is_address || word.contains("://") || word.starts_with("unix:") {
        Err(format!("`{word}` names an address"))
    } else {
        Ok(())
    }
}

fn listed(kind: &str, word: &str, list: &[&str]) -> Result<(), String> {
    match list.contains(&word) {
        true => Ok(()),
        false => Err(format!(
            "`{word}` is refused, as it might name an address, a file or a module; the {kind} that are taken are {}",
            list.join(", ")
        )),
    }
}
