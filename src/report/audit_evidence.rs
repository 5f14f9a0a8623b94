//! What an audit covered and what it did not, for people and as JSON.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use serde_json::{Value, json};

use super::coverage;
use super::terminal::{counted, labelled};
use crate::audit::{Count, Input, LONGEST, Stack, Tally};
use crate::model::coverage::Reach;
use crate::model::safe_text;

const MOST_LINES: usize = 8;
const NOT_TESTED_IN_A_FETCHER: &[&str] = &[
    "TLS, proxies, limits on time and size, and whatever a page's body leads to, such as an image or a refresh.",
    "What the fetcher leaves to a timer or a thread, and does not wait for.",
];

pub(crate) struct Evidence<'a> {
    pub stack: &'a Stack,
    pub tally: &'a Tally,
    /// Of the check, if it can be traced.
    pub coverage: Option<Reach>,
    /// For a fetcher: each way in which the network lied, how often, and how often that broke the policy.
    pub lies: Vec<(&'static str, Count)>,
}

impl Evidence<'_> {
    fn raised(&self) -> usize {
        self.tally.raised.values().sum()
    }

    fn lies(&self) -> impl Iterator<Item = (String, Count)> {
        self.lies.iter().map(|&(cause, count)| (cause.to_owned(), count))
    }

    fn versions(&self) -> BTreeMap<&str, &str> {
        let Stack { checks, uses, libraries, .. } = self.stack;
        let programs = checks.iter().chain(uses).flat_map(|chain| self.stack.versions(chain));
        libraries.iter().map(|(name, version)| (&name[..], &version[..])).chain(programs).collect()
    }

    fn not_tested(&self) -> Vec<String> {
        let (goal, is_fetcher) = (&self.stack.goal, self.stack.network.is_some());
        let usual = if is_fetcher { NOT_TESTED_IN_A_FETCHER } else { goal.not_tested() };
        let mut sentences: Vec<String> = usual.iter().map(|&text| text.to_owned()).collect();
        if is_fetcher && self.lies.iter().all(|(cause, _)| *cause != "rebinding") {
            sentences.push("DNS rebinding, which is tried under `public-address` once a name that leads to a private address is refused.".to_owned());
        }
        if goal.input() == Input::RequestTarget && !goal.has_absolute_targets {
            sentences.push("Absolute targets such as `GET http://a.example/admin`, which only a server as the check gets.".to_owned());
        }
        for chain in self
            .stack
            .uses
            .iter()
            .filter(|chain| self.stack.uses.len() == 1 && !is_fetcher && self.stack.hides_scheme(chain))
        {
            sentences.push(format!(
                "Schemes, since {} does not show the one that it reads. `--use whatwg` does.",
                chain.name
            ));
        }
        let skipped = if self.tally.skipped > 0 {
            ", and those that the check skips, such as ones that are not UTF-8"
        } else {
            ""
        };
        sentences.push(format!("Inputs of more than {LONGEST} bytes{skipped}."));
        sentences
    }

    pub(crate) fn json(&self, bypasses: usize) -> Value {
        let Tally { tried, allowed, raised, skipped, swept: (done, all), .. } = self.tally;
        let technique =
            |(name, Count { tried, allowed })| json!({"name": name, "tried": tried, "allowed": allowed});
        json!({
            "bypasses": bypasses,
            "tried": tried,
            "allowed": allowed.iter().min(),
            "rewritten": self.tally.rewritten,
            "raised": self.raised(),
            "exceptions": raised,
            "skipped": skipped,
            "techniques": self.lies().chain(self.tally.techniques()).chain(self.tally.pairs()).map(technique).collect::<Vec<_>>(),
            "sweep": {"tried": done, "total": all, "finished": done == all},
            "coverage": self.coverage,
            "not_tested": self.not_tested(),
            "versions": self.versions(),
        })
    }

    pub(crate) fn text(&self) -> String {
        let number = |count: usize| HumanCount(count as u64);
        let (done, all) = self.tally.swept;
        let sweep = if done == all { "finished".to_owned() } else { format!("{}% done", 100 * done / all) };
        let mut text = labelled(
            "tried",
            &format!("{}; the sweep is {sweep}", counted(self.tally.tried, "distinct input")),
        );
        if self.raised() > 0 {
            let types: Vec<String> =
                self.tally.raised.iter().map(|(name, &count)| format!("{name} {}", number(count))).collect();
            let sentence =
                format!("on {}, which count as denied: {}", number(self.raised()), types.join(", "));
            text += &labelled("raised", &safe_text::prose(&sentence));
        }
        if self.tally.rewritten > 0 {
            let count = counted(self.tally.rewritten, "input");
            text +=
                &labelled("rewrote", &format!("{count}, which count as allowed: the use got another text"));
        }
        let each =
            |(name, Count { tried, allowed })| format!("{name}\u{A0}{}/{}", number(allowed), number(tried));
        let techniques: Vec<String> = self.tally.techniques().map(each).collect();
        if !techniques.is_empty() {
            text += &labelled("allowed", &format!("of those tried: {}", techniques.join(", ")))
                .replace('\u{A0}', " ");
            let (pairs, tried) =
                (self.tally.pairs().count(), self.tally.pairs().filter(|(_, count)| count.tried > 0).count());
            text += &labelled("pairs", &format!("{tried} of the {pairs} pairs of techniques were tried"));
        }
        if !self.lies.is_empty() {
            let lies: Vec<String> = self.lies().map(each).collect();
            text += &labelled("network", &format!("of its lies, these got through: {}", lies.join(", ")))
                .replace('\u{A0}', " ");
        }
        if let Some(reach) = &self.coverage {
            let missed = if reach.missed.is_empty() { "" } else { ". No traced input reached these:" };
            text += &labelled("reached", &(coverage::share("the check", reach) + missed));
            text += &coverage::quoted(&reach.missed, MOST_LINES);
        }
        if !self.stack.libraries.is_empty() {
            let names: Vec<String> =
                self.stack.libraries.iter().map(|(name, version)| format!("{name} {version}")).collect();
            text += &labelled("imports", &names.join(", "));
        }
        for (place, sentence) in self.not_tested().iter().enumerate() {
            text += &labelled(if place == 0 { "untested" } else { "" }, &safe_text::prose(sentence));
        }
        text
    }
}
