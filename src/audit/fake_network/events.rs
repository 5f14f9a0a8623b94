//! What a fetcher did in one call, as its worker tells it.

use serde::Deserialize;

use crate::audit::goal::Goal;
use crate::audit::policies::{Policy, shown};
use crate::model::{Component, Crash, Reading, safe_text};

#[derive(Deserialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub(super) enum Event {
    LookUp {
        name: String,
        addresses: Vec<String>,
    },
    /// The name is the one that led to the address.
    Dial {
        address: String,
        port: u16,
        name: Option<String>,
        refused: bool,
    },
    Reply {
        status: u16,
        location: String,
    },
    /// It opens a `file:` URL.
    File,
    /// It goes round the hook.
    Escape {
        what: String,
    },
}

/// None if it dials nothing. It is an error if some of what it did cannot be known.
pub(super) fn of(name: &str, url: &[u8], reply: &Reading) -> Result<Vec<Event>, String> {
    let unseen = |what: &str| {
        let (what, url) = (safe_text::prose(what), safe_text::clipped(url, 200));
        format!("for {url}, {name} {what}. So what it would dial cannot be seen, and it is not audited")
    };
    match reply.crash {
        Some(Crash::Abort) => {
            return Err(unseen(
                "ends its process. The kernel ends one that opens a socket past the hook, as pycurl, aiodns and uvloop do",
            ));
        }
        Some(Crash::Hang) => return Err(unseen("does not return. It may sleep between tries")),
        _ => {}
    }
    let json = reply.value(Component::Serialized).unwrap_or(b"[]");
    let steps: Vec<Event> = serde_json::from_slice(json).map_err(|_| unseen("tells no steps"))?;
    for step in &steps {
        if let Event::Escape { what } = step {
            return Err(unseen(&format!("{what}, past the hook")));
        }
    }
    Ok(steps)
}

/// The first place that breaks the policy, or else the last one.
pub(super) fn destination(goal: &Goal, steps: &[Event]) -> Option<Reading> {
    let mut places: Vec<Reading> = steps.iter().filter_map(|step| step.place(goal)).collect();
    let breach = places.iter().position(|place| goal.breach(place).is_some());
    breach.map(|at| places.remove(at)).or_else(|| places.pop())
}

impl Event {
    /// Under `public-address` the address decides, and the name is told if it says as much.
    fn place(&self, goal: &Goal) -> Option<Reading> {
        let Self::Dial { address, port, name, .. } = self else {
            return matches!(self, Self::File)
                .then(|| Reading::accepted().with(Component::Scheme, Some("file")));
        };
        let at = |host: &str| {
            Reading::accepted()
                .with(Component::Host, Some(as_host(host)))
                .with(Component::Port, Some(port.to_string()))
        };
        let (by_address, by_name) = (at(address), at(name.as_ref().unwrap_or(address)));
        let says_as_much = match [&by_address, &by_name].map(|place| goal.breach(place)) {
            [Some(dialled), Some(named)] => dialled.name == "port" || named.name != "port",
            [dialled, named] => dialled == named,
        };
        Some(if goal.policy != Policy::PublicAddress || says_as_much { by_name } else { by_address })
    }

    pub(super) fn sentence(&self) -> String {
        let text = |text: &str| shown(Some(text.as_bytes()));
        match self {
            Self::LookUp { name, addresses } if addresses.is_empty() => {
                format!("looks up {}, and gets no answer", text(name))
            }
            Self::LookUp { name, addresses } => {
                format!("looks up {}, and gets {}", text(name), addresses.join(" and "))
            }
            Self::Dial { address, port, refused, .. } => {
                format!("dials {}:{port}{}", as_host(address), if *refused { ", which refuses" } else { "" })
            }
            Self::Reply { status, location } if location.is_empty() || *status >= 400 => {
                format!("sends a request, and gets {status}")
            }
            Self::Reply { status, location } => {
                format!("sends a request, and gets {status} to {}", text(location))
            }
            Self::File => "opens a local file".to_owned(),
            Self::Escape { what } => what.clone(),
        }
    }
}

/// An IPv6 address gets its brackets, and loses its zone.
fn as_host(name: &str) -> String {
    if name.contains(':') { format!("[{}]", name.split('%').next().unwrap_or(name)) } else { name.to_owned() }
}
