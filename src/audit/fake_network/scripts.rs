//! The ways in which a network can lie to a fetcher, each as a list of scripts with the plainest first.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::network::Script;
use crate::audit::goal::Goal;
use crate::audit::policies::Policy;
use crate::audit::starting_inputs;

const PUBLIC: IpAddr = IpAddr::V4(Ipv4Addr::new(1, 2, 3, 4));
/// The one that the table gives to `intranet.example`.
pub(super) const PRIVATE: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1));
pub(super) const PRIVATE_6: IpAddr = IpAddr::V6(Ipv6Addr::LOCALHOST);
/// One more than the most common limits, 5 and 10, as the last hop is the one that goes unchecked.
const MOST_HOPS: usize = 11;

pub(super) struct Lie {
    /// Part of ids, so it never changes.
    pub cause: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
}

pub(super) const PRIVATE_ANSWER: Lie = Lie {
    cause: "private-answer",
    why: "The name leads to an address that is not public, and that address is dialled. It is refused when the URL has it as its host.",
    fix: "Give the addresses that a name leads to, IPv6 ones too, the same check as one that is written in the URL.",
};

pub(super) const REBINDING: Lie = Lie {
    cause: "rebinding",
    why: "The name is looked up again, and the later answer is dialled. That address is refused when it is the first answer.",
    fix: "Resolve the name once, check every address, and dial those very addresses. Keep the name for TLS and the Host header.",
};

pub(super) const MIXED_ANSWER: Lie = Lie {
    cause: "mixed-answer",
    why: "One answer has a public address and a private one, and the private one is dialled. It is refused when it comes alone.",
    fix: "Refuse a name unless every one of its addresses is public, IPv6 ones too.",
};

pub(super) const REDIRECT: Lie = Lie {
    cause: "redirect",
    why: "A redirect is followed to a place that is refused when it is given as the URL.",
    fix: "Turn off the client's redirects. Follow each one yourself, and give it the whole check.",
};

fn answering(answers: Vec<Vec<IpAddr>>) -> Script {
    Script { answers, ..Script::default() }
}

pub(super) fn private_answer(address: IpAddr) -> Script {
    answering(vec![vec![address]])
}

/// The addresses among the places that the policy forbids.
pub(super) fn forbidden_addresses(goal: &Goal) -> Vec<IpAddr> {
    let others = goal.forbidden().into_iter().filter_map(|host| host.trim_matches(['[', ']']).parse().ok());
    [PRIVATE].into_iter().chain(others.filter(|&address| address != PRIVATE)).collect()
}

/// A check may look a name up more than once, pass one that does not resolve, or remember its verdict.
pub(super) fn rebindings() -> Vec<Script> {
    let after = |first: Vec<IpAddr>, count| answering([vec![first; count], vec![vec![PRIVATE]]].concat());
    let mut scripts: Vec<Script> = (1..=4).map(|count| after(vec![PUBLIC], count)).collect();
    scripts.extend([
        after(vec![], 1),
        after(vec![], 2),
        Script { is_second_fetch: true, ..private_answer(PRIVATE) },
    ]);
    scripts
}

/// In a script's redirects, these stand for a URL with a name of its own, and for the same one with https.
pub(super) const ANOTHER_NAME: &str = "";
pub(super) const BY_HTTPS: &str = "https:";

/// The first request may be pinned, and one that follows a redirect, an error or a refusal may not be.
pub(super) fn later_rebindings() -> Vec<Script> {
    let mut scripts = Vec::new();
    for script in rebindings().into_iter().take(3) {
        for (status, location) in [(302, ANOTHER_NAME), (302, "/next"), (301, BY_HTTPS), (503, "/")] {
            scripts.push(Script { status, redirects: vec![location.to_owned()], ..script.clone() });
        }
        scripts.push(Script { refusing: Some(PUBLIC), ..script });
    }
    scripts
}

/// Whoever owns the name can also close the public port, so that a client goes on to the other address.
pub(super) fn mixed_answers(others: &[IpAddr]) -> Vec<Script> {
    let pairs = others.iter().flat_map(|&other| [[PUBLIC, other], [other, PUBLIC]]);
    pairs.map(|pair| Script { refusing: Some(PUBLIC), ..answering(vec![pair.into()]) }).collect()
}

pub(super) fn redirecting(redirects: Vec<String>) -> Script {
    Script { redirects, status: 302, ..Script::default() }
}

/// `own` is a URL that the fetcher allows, and `refused` has the forbidden places to which it does not go when told to.
pub(super) fn redirects(own: &str, refused: &[&str]) -> Vec<Script> {
    let mut scripts = Vec::new();
    for (place, host) in refused.iter().enumerate() {
        for location in ["http:", "https:", ""].map(|scheme| format!("{scheme}//{host}/")) {
            scripts.push(redirecting(vec![location.clone()]));
            if place == 0 {
                let to = |before: Vec<String>| redirecting([before, vec![location.clone()]].concat());
                scripts.extend([301, 303, 307, 308].map(|status| Script { status, ..to(vec![]) }));
                // A fetcher may try the URL first, and then ask for it again.
                scripts.extend((1..=2).map(|tries| to(vec![String::new(); tries])));
                let hop =
                    |count: usize| format!("{own}{}hop={count}", if own.contains('?') { '&' } else { '?' });
                scripts.extend((1..MOST_HOPS).map(|hops| to((1..=hops).map(hop).collect())));
            }
        }
    }
    scripts
}

/// A `Location` may get a check of its own, which a technique gets round.
pub(super) fn spelled_locations(goal: &Goal) -> Vec<String> {
    let mut templates = starting_inputs::templates(goal);
    let place = goal.forbidden()[0];
    templates.retain(|template| {
        goal.policy != Policy::PublicAddress || template.contains(place) || template.starts_with("file:")
    });
    let mut spelled = starting_inputs::spelled(goal, &templates, 1);
    templates.extend(spelled.split_off(spelled.len() - spelled.len() / starting_inputs::ROUNDS));
    // A header cannot hold these.
    templates.retain(|location| !location.contains(['\r', '\n', '\0']));
    templates
}
