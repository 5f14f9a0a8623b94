//! Minimizes and names one difference: of a parser from its reference, or in `diff` of two parsers.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, RandomState};

use rustc_hash::FxHashMap;

use super::passes::minimize;
use super::triggers;
use crate::model::{Case, Purpose, Standard};
use crate::oracle::Relation;
use crate::oracle::regions::regions;
use crate::search::mutator::MAX_LENGTH;

/// A difference that any case can be tried for.
pub(crate) trait Difference {
    /// The standard by which a case is cut into regions.
    fn standard(&self) -> Standard;

    /// How the readings relate, unless a known cause accounts for the difference.
    fn unexplained(&self) -> Option<Relation>;

    /// Whether this case shows it.
    fn shows_for(&self, case: &Case, purpose: Purpose) -> bool;

    /// Whether merely parsing the texts of this case shows a difference too.
    fn shows_in_parsing(&self, case: &Case) -> bool;

    /// Each try at a hang would otherwise take the full wait.
    fn purpose(&self) -> Purpose {
        if self.unexplained() == Some(Relation::Hang) { Purpose::ShrinkHang } else { Purpose::Search }
    }

    fn shows(&self, case: &Case) -> bool {
        self.shows_for(case, self.purpose())
    }

    /// The simplest case that still shows it. A rare fault must not shrink into a common one that looks alike, so
    /// the case gets no new kind of byte, and a fault of resolving does not become one of parsing.
    fn minimize(&self, case: &Case) -> Case {
        let adds_no_trigger = triggers::adds_none(self.standard(), case);
        let began_in_parsing = self.shows_in_parsing(case);
        minimize(case.clone(), |candidate| {
            adds_no_trigger(candidate)
                && self.shows(candidate)
                && (began_in_parsing || !self.shows_in_parsing(candidate))
        })
    }

    /// What in a minimal witness could not be made plain, such as `underscore-in-host`.
    fn triggers(&self, witness: &Case) -> BTreeSet<String> {
        triggers::find(self.standard(), witness, |case| self.shows(case))
    }

    /// The name of a difference without a cause, such as `rejects-tilde-in-path`.
    fn name(&self, witness: &Case) -> String {
        // Its other bytes play a part, but each would take seconds to try.
        if self.unexplained() == Some(Relation::Hang) && witness.len() > MAX_LENGTH {
            let longest =
                regions(witness.op, self.standard(), &witness.input).max_by_key(|(_, field)| field.len());
            return triggers::key(
                Relation::Hang,
                longest.map(|(region, _)| format!("long-{region}")).into_iter().collect(),
            );
        }
        triggers::key(self.unexplained().unwrap_or(Relation::Other), self.triggers(witness))
    }
}

const MOST_REMEMBERED: usize = 1 << 21;

/// Remembers whether a case showed a difference. Minimizations end in the same few cases, and each question to a
/// worker is a round trip.
#[derive(Default)]
pub(crate) struct Memo {
    hasher: RandomState,
    answers: RefCell<FxHashMap<u64, bool>>,
}

impl Memo {
    pub(crate) fn get_or(&self, question: impl Hash, ask: impl FnOnce() -> bool) -> bool {
        let mut answers = self.answers.borrow_mut();
        if answers.len() == MOST_REMEMBERED {
            answers.clear();
        }
        *answers.entry(self.hasher.hash_one(question)).or_insert_with(ask)
    }
}
