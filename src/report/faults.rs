//! Groups findings by their fault, and puts first what matters most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Entry;
use crate::model::Component;
use crate::strict::split;
use crate::triage::{Finding, Verdict};

/// All findings of one party and one cause.
pub(crate) struct Fault<'a> {
    pub name: String,
    /// In the [`order`] of all findings, and never empty.
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Fault<'a> {
    /// The finding that stands for it.
    pub(crate) fn lead(&self) -> Entry<'a> {
        self.entries[0]
    }
}

pub(crate) fn group<'a>(entries: &[Entry<'a>]) -> Vec<Fault<'a>> {
    let mut by_name: BTreeMap<String, Vec<Entry<'a>>> = BTreeMap::new();
    entries.iter().for_each(|&entry| by_name.entry(entry.finding.fault()).or_default().push(entry));
    let mut faults: Vec<Fault<'a>> =
        by_name.into_iter().map(|(name, entries)| Fault { name, entries }).collect();
    faults.iter_mut().for_each(|fault| fault.entries.sort_by_cached_key(order));
    faults.sort_by_cached_key(|fault| order(&fault.lead()));
    faults
}

/// New findings come first, and changed answers before all. Then it goes by severity, and within a level by reach.
/// A variant has more in its witness than the fault needs, so it follows the plain showings.
pub(crate) fn order<'a>(entry: &Entry<'a>) -> impl Ord + use<'a> {
    let finding = entry.finding;
    let is_telling = matches!(finding.component, Component::Host | Component::Crash | Component::Acceptance);
    let news = (entry.status, finding.verdict != Verdict::Changed, Reverse(finding.severity));
    (
        news,
        finding.variant_of.is_some(),
        reach(finding),
        finding.cause.is_some(),
        !is_telling,
        finding.op,
        finding.component,
        finding.id.as_str(),
    )
}

/// How readily an attacker could use a finding, as far as its readable witness shows.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    /// On the web, two parsers go to two hosts, and the input names the second: `http://a.example\@b.example/`.
    ChosenHost,
    TwoHosts,
    /// The scheme is http or https, and any base is an ordinary URL.
    Web,
    Elsewhere,
}

fn reach(finding: &Finding) -> Reach {
    let case = finding.effect.witness.to_case(finding.op);
    let is_web =
        |scheme: &[u8]| scheme.eq_ignore_ascii_case(b"http") || scheme.eq_ignore_ascii_case(b"https");
    let has_ordinary_base = case.base().is_none_or(|base| {
        crate::strict::parse_uri(base)
            .is_ok_and(|base| base.check_shape().is_ok() && base.parts.scheme.is_some_and(is_web))
    });
    // A reference takes the scheme of its base, and a target or a query is for a web server anyway.
    let scheme = split::scheme(case.input.trim_ascii_start()).0;
    let has_web_scheme = !case.op.takes_url() || scheme.map_or(case.op.has_base(), is_web);
    if !has_ordinary_base || !has_web_scheme {
        return Reach::Elsewhere;
    }
    // The catalog keeps the readings of this witness only as the sentence that tells them.
    let hosts: Vec<&str> = finding
        .effect
        .text
        .split("goes to ")
        .skip(1)
        .filter_map(|rest| rest.split([',', ' ']).next())
        .collect();
    let is_dialable = |host: &&str| *host == "b.example" || host.parse::<std::net::Ipv4Addr>().is_ok();
    match hosts[..] {
        [a, b] if a != b && hosts.iter().any(is_dialable) => Reach::ChosenHost,
        [a, b] if a != b => Reach::TwoHosts,
        _ => Reach::Web,
    }
}
