//! The id of a finding, such as `parse.path.url.drive-segment-kept`.

use std::cell::RefCell;
use std::collections::HashMap;

use super::recheck::Recheck;
use super::root_fault::{self, Shown};
use crate::model::{Case, Reading};
use crate::oracle::{Leg, Observation, Relation, Why};
use crate::search::behaviour::hashed;
use crate::search::minimize::{Difference, triggers};

/// How many faults without a cause are looked for in one component of one input.
const MOST_FAULTS: usize = 3;

/// One finding behind an observation.
pub(super) struct Identified {
    pub id: String,
    /// A case on which the observation is due to this fault.
    pub source: Case,
    /// Without a cause there is no id until the case is minimal, and the id may be another component's.
    pub root: Option<Shown>,
}

/// A difference on a minimal case, with its id and its root.
type Named = (Observation, String, Shown);

pub(super) struct Namer<'a> {
    pub recheck: Recheck<'a>,
    named: RefCell<HashMap<Case, Vec<Named>>>,
}

impl<'a> Namer<'a> {
    pub(super) fn new(recheck: Recheck<'a>) -> Self {
        Self { recheck, named: RefCell::default() }
    }

    /// Without a cause, there may be more than one.
    pub(super) fn identify(&self, case: &Case, observation: &Observation) -> Vec<Identified> {
        if observation.cause().is_some() {
            let id = self.id(&Shown { observation: *observation, case: case.clone() });
            return vec![Identified { id, source: case.clone(), root: None }];
        }
        if let Some((id, root)) =
            root_fault::length_limit(&self.recheck, case, observation).map(|limit| self.name(limit))
        {
            return vec![Identified { id, source: case.clone(), root: Some(root) }];
        }
        let mut faults: Vec<Identified> = Vec::new();
        let mut source = case.clone();
        for _ in 0..MOST_FAULTS {
            let minimal = self.recheck.minimal(&source, observation);
            let repaired = triggers::repaired(&source, &minimal);
            let (id, root) = self.name(Shown { observation: *observation, case: minimal });
            if faults.iter().any(|known| known.id == id) {
                break;
            }
            faults.push(Identified { id, source: source.clone(), root: Some(root) });
            // Each try at a hang takes seconds.
            if repaired == source
                || observation.why == Why::Unexplained(Relation::Hang)
                || !self.recheck.shows(&repaired, observation)
            {
                break;
            }
            source = repaired;
        }
        faults
    }

    /// The id and the root of a minimal difference. Many inputs shrink to the same one.
    fn name(&self, minimal: Shown) -> (String, Shown) {
        let key = minimal.case.clone();
        let is_it = |(observation, ..): &&Named| observation.is_like(&minimal.observation);
        if let Some((_, id, root)) = self.named.borrow().get(&key).and_then(|known| known.iter().find(is_it))
        {
            return (id.clone(), root.clone());
        }
        let (observation, root) = (minimal.observation, root_fault::root(&self.recheck, minimal));
        let id = self.id(&root);
        self.named.borrow_mut().entry(key).or_default().push((observation, id.clone(), root.clone()));
        (id, root)
    }

    /// `op.component.parser.cause`, without the parser where nobody is at fault.
    fn id(&self, Shown { observation, case: minimal }: &Shown) -> String {
        let name = match observation.why {
            Why::Cause(cause) => cause.name.to_owned(),
            Why::Unexplained(Relation::Panic(Some(_))) => {
                panic_key(&self.recheck.sides(minimal, observation)[1])
            }
            Why::Unexplained(_) => {
                format!("unexplained-{}", self.recheck.alone(observation).name(minimal))
            }
        };
        let parser = file_safe(self.recheck.oracle.name(observation.leg.judged()));
        match observation.leg {
            Leg::Standards(_) => format!("{}.{}.{name}", minimal.op, observation.component),
            Leg::Itself(_) => {
                format!("{}.{}.{parser}.again.{name}", minimal.op, observation.component)
            }
            Leg::Subject(_) => format!("{}.{}.{parser}.{name}", minimal.op, observation.component),
        }
    }
}

/// An id is a file name, and the name of a checkout or of a function can hold a long path.
pub(crate) fn file_safe(name: &str) -> String {
    let safe = name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-_@+".contains(c), "-");
    if safe.len() <= 64 { safe } else { format!("{:08x}-{}", hashed(name) as u32, &safe[safe.len() - 55..]) }
}

/// A panic is known by its site: its inputs can have nothing else in common.
pub(super) fn panic_key(reading: &Reading) -> String {
    let site = reading.panic_site().unwrap_or_default().to_ascii_lowercase();
    let words = site.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut key = ["unexplained", "panic"].into_iter().chain(words).collect::<Vec<_>>().join("-");
    key.truncate(80);
    key
}

#[cfg(test)]
mod tests {
    /// The hash comes from a library, and stored ids must outlive its releases.
    #[test]
    #[cfg(target_pointer_width = "64")]
    fn a_long_name_keeps_its_id() {
        let name = format!("url@path:{}rust-url", "/a/long/folder".repeat(5));
        assert_eq!(
            super::file_safe(&name),
            "0493e962-older-a-long-folder-a-long-folder-a-long-folderrust-url"
        );
    }
}
