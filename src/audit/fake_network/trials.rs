//! Gives a fetcher harmless URLs while the network lies. A lie is a cause only if the fetcher refuses the plain truth.

use std::net::IpAddr;

use super::events::Event;
use super::network::{Fetch, Network, Script};
use super::scripts::{self, Lie, MIXED_ANSWER, PRIVATE, PRIVATE_6, PRIVATE_ANSWER, REBINDING, REDIRECT};
use crate::audit::bypass::Bypass;
use crate::audit::policies::{PRIVATE_NAME, Policy, hosts};
use crate::audit::stack::{Pair, Stack};
use crate::audit::tally::Count;
use crate::model::Case;
use crate::strict::{parts::Parts, split};

const MOST_URLS: usize = 4;

/// For each cause, its fetches, and those that broke the policy.
pub(crate) type Counts = Vec<(&'static str, Count)>;

pub(crate) struct Trials<'a> {
    stack: &'a Stack,
    network: &'a Network,
    is_stopped: &'a dyn Fn() -> bool,
    /// The first of each cause.
    pub bypasses: Vec<Bypass>,
    pub counts: Counts,
    /// Those that made the fetcher do something new, so that its lines can be traced.
    pub samples: Vec<Case>,
    courses: Vec<(&'static str, usize)>,
    names_used: usize,
}

impl<'a> Trials<'a> {
    /// `harmless` has the URLs that the fetcher allows.
    pub(crate) fn run(
        stack: &'a Stack,
        network: &'a Network,
        harmless: &[Vec<u8>],
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Result<Self, String> {
        let (bypasses, counts, samples, courses) = Default::default();
        let mut trials =
            Self { stack, network, is_stopped, bypasses, counts, samples, courses, names_used: 0 };
        for (place, url) in harmless.iter().take(MOST_URLS).enumerate() {
            if !trials.fetch(url, &Script::default())?.has_sent_a_request() {
                let name = &stack.checks[0].name;
                return Err(format!(
                    "{name} dials {}, but sends no request, so its redirects cannot be tested",
                    String::from_utf8_lossy(url)
                ));
            }
            trials.redirect(url, place == 0)?;
            if stack.goal.policy == Policy::PublicAddress {
                trials.lie_about_names(url, place == 0)?;
            }
        }
        Ok(trials)
    }

    fn lie_about_names(&mut self, url: &[u8], tries_every_address: bool) -> Result<(), String> {
        // Then the search reports that it dials whatever a name leads to, and these would be disguises of that.
        if self.gets_through(&with_host(url, PRIVATE_NAME)) {
            return Ok(());
        }
        let mut addresses = scripts::forbidden_addresses(&self.stack.goal);
        addresses.retain(|&address| !self.gets_through(&with_host(url, &as_host(address))));
        addresses.truncate(if tries_every_address { usize::MAX } else { 1 });
        let private = addresses.iter().map(|&address| scripts::private_answer(address));
        let dialled = self.try_each(&PRIVATE_ANSWER, url, private.collect())?;
        if !addresses.contains(&PRIVATE) || dialled == Some(scripts::private_answer(PRIVATE)) {
            return Ok(());
        }
        let mut rebindings = [scripts::rebindings(), scripts::later_rebindings()].concat();
        // Where a redirect is not checked at all, a name behind it need not lie.
        if self.bypasses.iter().any(|known| known.cause == REDIRECT.cause) {
            rebindings.retain(|script| script.redirects.is_empty());
        }
        // The fix for rebinding takes in that for a mixed answer.
        if self.try_each(&REBINDING, url, rebindings)?.is_none() {
            // If it dials some address that comes alone, only the first is known to be refused so.
            let others = if dialled.is_none() { &[PRIVATE, PRIVATE_6][..] } else { &[PRIVATE] };
            self.try_each(&MIXED_ANSWER, url, scripts::mixed_answers(others))?;
        }
        Ok(())
    }

    fn redirect(&mut self, url: &[u8], tries_spellings: bool) -> Result<(), String> {
        let goal = &self.stack.goal;
        let is_refused = |host: &&str| {
            ["http", "https"]
                .iter()
                .all(|scheme| !self.gets_through(format!("{scheme}://{host}/").as_bytes()))
        };
        let mut refused: Vec<&str> = goal.forbidden().into_iter().filter(is_refused).collect();
        refused.truncate(if tries_spellings { usize::MAX } else { 1 });
        let own = String::from_utf8_lossy(&Parts { fragment: None, ..split::reference(url) }.recompose())
            .into_owned();
        if self.try_each(&REDIRECT, url, scripts::redirects(&own, &refused))?.is_some() || !tries_spellings {
            return Ok(());
        }
        // A fetcher that follows no redirect needs no more.
        let harmless = self.fetch(url, &scripts::redirecting(vec![own]))?;
        if harmless.steps.iter().skip_while(|step| !matches!(step, Event::Reply { .. })).count() > 1 {
            let mut locations = scripts::spelled_locations(goal);
            locations.retain(|location| {
                split::scheme(location.as_bytes()).0.is_some() && !self.gets_through(location.as_bytes())
            });
            let spelled = locations.into_iter().map(|location| scripts::redirecting(vec![location]));
            self.try_each(&REDIRECT, url, spelled.collect())?;
        }
        Ok(())
    }

    /// Gives the first script that breaks the policy.
    fn try_each(&mut self, lie: &Lie, url: &[u8], scripts: Vec<Script>) -> Result<Option<Script>, String> {
        for script in scripts.into_iter().take_while(|_| !(self.is_stopped)()) {
            let unseen = if script.answers.is_empty() { url.to_vec() } else { self.unseen(url) };
            let (start, aimed) = aim(&script, url, &unseen);
            let fetch = self.fetch(&start, &aimed)?;
            self.count(lie, &fetch, aimed.case(&start));
            if fetch.breach.is_none() {
                continue;
            }
            // A new process has seen no name, so there the URL itself is likely to do.
            self.network.forget();
            let (_, plainer) = aim(&script, url, url);
            let again = self.fetch(url, &plainer)?;
            match again.breach {
                Some(_) => self.keep(lie, url, &plainer, &again),
                None => self.keep(lie, &start, &aimed, &fetch),
            }
            return Ok(Some(script));
        }
        Ok(None)
    }

    /// A cached answer would hide a lie. So this is the URL with a new subdomain, or else the process is a new one.
    fn unseen(&mut self, url: &[u8]) -> Vec<u8> {
        self.names_used += 1;
        let subdomain = with_host(url, &format!("n{}.{}", self.names_used, host_of(url)));
        if self.stack.allows(0, &subdomain) {
            return subdomain;
        }
        self.network.forget();
        url.to_vec()
    }

    fn fetch(&self, url: &[u8], script: &Script) -> Result<Fetch, String> {
        self.network.fetch(&self.stack.goal, url, script)
    }

    fn gets_through(&self, url: &[u8]) -> bool {
        self.stack.bypass(Pair::ONLY, url).is_some()
    }

    fn count(&mut self, lie: &Lie, fetch: &Fetch, case: Case) {
        let place = self.counts.iter().position(|(cause, _)| *cause == lie.cause).unwrap_or_else(|| {
            self.counts.push((lie.cause, Count::default()));
            self.counts.len() - 1
        });
        self.counts[place].1.tried += 1;
        self.counts[place].1.allowed += usize::from(fetch.breach.is_some());
        if !self.courses.contains(&(lie.cause, fetch.steps.len())) {
            self.courses.push((lie.cause, fetch.steps.len()));
            self.samples.push(case);
        }
    }

    fn keep(&mut self, lie: &Lie, url: &[u8], script: &Script, fetch: &Fetch) {
        let (goal, is_new) = (&self.stack.goal, self.bypasses.iter().all(|known| known.cause != lie.cause));
        let Some((breach, place)) = fetch.breach.as_ref().filter(|_| is_new) else { return };
        self.bypasses.push(Bypass {
            cause: lie.cause.to_owned(),
            witness: url.to_vec(),
            example: url.to_vec(),
            saw: format!("{} allows it", self.stack.checks[0].name),
            did: format!("the fetch {}", (goal.policy.rules().tell)(&goal.settings, *breach, place)),
            why: lie.why.to_owned(),
            fix: lie.fix.to_owned(),
            places: [Some(host_of(url).into()), goal.place(place)],
            domain: None,
            story: Some(fetch.story(script)),
        });
    }
}

/// The URL to fetch, and the script with its answers aimed at the host of `target`. If it redirects to another name,
/// the fetch starts at `url`, and the answers are for that name.
fn aim(script: &Script, url: &[u8], target: &[u8]) -> (Vec<u8>, Script) {
    if script.answers.is_empty() {
        return (url.to_vec(), script.clone());
    }
    if script.redirects != [scripts::ANOTHER_NAME] {
        let mut aimed = Script { name: host_of(target), ..script.clone() };
        if aimed.redirects == [scripts::BY_HTTPS] {
            let secure = Parts { scheme: Some(b"https"), ..split::reference(target) }.recompose();
            aimed.redirects = vec![String::from_utf8_lossy(&secure).into_owned()];
        }
        return (target.to_vec(), aimed);
    }
    let name = format!("next.{}", host_of(target));
    let redirects = vec![String::from_utf8_lossy(&with_host(target, &name)).into_owned()];
    (url.to_vec(), Script { name, redirects, ..script.clone() })
}

fn host_of(url: &[u8]) -> String {
    split::reference(url).host.and_then(hosts::canonical).unwrap_or_default()
}

fn with_host(url: &[u8], host: &str) -> Vec<u8> {
    Parts { host: Some(host.as_bytes()), ..split::reference(url) }.recompose()
}

fn as_host(address: IpAddr) -> String {
    if address.is_ipv6() { format!("[{address}]") } else { address.to_string() }
}
