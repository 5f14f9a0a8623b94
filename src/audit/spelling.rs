//! Applies a technique to an input, so that the search tries each one, and each pair, whatever its luck.

use fastrand::Rng;

use super::goal::Goal;
use crate::strict::{parts::Parts, split};

#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// One of these beside a delimiter.
    Inserted(&'static [&'static str]),
    /// One of these before the input or after it.
    AtAnEnd(&'static [&'static str]),
    /// The second of a pair for the first, in one place. `H` stands for the allowed host.
    Replaced(&'static [(&'static str, &'static str)]),
    /// A byte that is no dot or slash, after this start of an escape.
    Escaped(&'static str),
    /// Another host for the one that it has.
    Host(fn(&str, &mut Rng) -> String),
    /// A letter as a capital.
    Capital,
    /// With the ordinary input before it or after it.
    Twice,
    /// With the scheme and the host of the site before it.
    Absolute,
}

impl Spelling {
    /// Each way to apply it, if it replaces something. There are few enough to try them all.
    pub(super) fn replacements(self, goal: &Goal, text: &str) -> Vec<String> {
        let Self::Replaced(pairs) = self else { return Vec::new() };
        let mut texts = Vec::new();
        for (old, new) in pairs {
            let new = new.replace('H', &goal.allowed_host());
            let replaced = |(at, _)| [&text[..at], &new, &text[at + old.len()..]].concat();
            texts.extend(text.match_indices(old).map(replaced));
        }
        texts
    }

    /// The text as it is, if it has no place for this.
    pub(super) fn apply(self, goal: &Goal, text: &str, rng: &mut Rng) -> String {
        let place = |wanted: fn(char) -> bool, rng: &mut Rng| {
            rng.choice(text.match_indices(wanted).map(|(at, _)| at).collect::<Vec<_>>())
        };
        let put = |at: usize, length: usize, with: &str| [&text[..at], with, &text[at + length..]].concat();
        let spelled = match self {
            Self::Inserted(pieces) => {
                let at = place(|c| ":/?#@.=&".contains(c), rng).filter(|_| rng.u8(..8) > 0);
                Some(put(
                    at.map_or(text.len(), |at| at + rng.usize(..2)),
                    0,
                    pieces[rng.usize(..pieces.len())],
                ))
            }
            Self::AtAnEnd(pieces) => {
                Some(put(if rng.bool() { 0 } else { text.len() }, 0, pieces[rng.usize(..pieces.len())]))
            }
            Self::Replaced(_) => rng.choice(self.replacements(goal, text)),
            Self::Escaped(start) => place(|c| c.is_ascii_graphic() && !"./%".contains(c), rng)
                .map(|at| put(at, 1, &format!("{start}{:02x}", text.as_bytes()[at]))),
            Self::Host(other) => {
                let parts = split::reference(text.as_bytes());
                parts.host.and_then(|host| {
                    let host = other(&String::from_utf8_lossy(host), rng);
                    String::from_utf8(Parts { host: Some(host.as_bytes()), ..parts }.recompose()).ok()
                })
            }
            Self::Capital => {
                place(|c| c.is_ascii_lowercase(), rng).map(|at| put(at, 1, &text[at..=at].to_uppercase()))
            }
            Self::Absolute => text.starts_with('/').then(|| format!("http://{}{text}", goal.settings.site())),
            Self::Twice if rng.bool() => Some(format!("{text}&{}", goal.ordinary())),
            Self::Twice => Some(format!("{}&{text}", goal.ordinary())),
        };
        spelled.unwrap_or_else(|| text.to_owned())
    }
}

/// An IPv4 address in another notation. Any other host makes way for a loopback address.
pub(super) fn as_number(host: &str, rng: &mut Rng) -> String {
    let address = host.parse().unwrap_or(std::net::Ipv4Addr::LOCALHOST);
    let ([a, b, c, d], bits) = (address.octets(), address.to_bits());
    match rng.u8(..7) {
        0 => bits.to_string(),
        1 => format!("0x{bits:x}"),
        2 => format!("0{bits:o}"),
        3 => format!("0{a:o}.{b}.{c}.{d}"),
        4 => format!("0x{a:x}.{b}.{c}.{d}"),
        5 => format!("{a}.{b}.{c}.00{d:o}"),
        _ => format!("{a}.{}", bits & 0xFF_FFFF),
    }
}

/// An IPv6 address in another notation.
pub(super) fn as_other_ipv6(host: &str, rng: &mut Rng) -> String {
    let address = host.trim_matches(['[', ']']).parse().unwrap_or(std::net::Ipv6Addr::LOCALHOST);
    let groups = address.segments();
    match rng.u8(..4) {
        0 => format!("[{}]", groups.map(|group| format!("{group:x}")).join(":")),
        1 => format!("[{}]", groups.map(|group| format!("{group:04x}")).join(":")),
        2 if groups[0] == 0 => format!("[0{address}]"),
        _ => {
            let [.., a, b, c, d] = address.octets();
            format!("[{}:{a}.{b}.{c}.{d}]", groups.map(|group| format!("{group:x}"))[..6].join(":"))
        }
    }
}
