//! A bypass belongs to its question. One that was found with other settings neither shares an acceptance nor a file.

use super::Catalog;
use crate::search::behaviour::hashed;
use crate::triage::{AuditRecord, Finding};

const MARK: &str = "with-";

impl Catalog {
    /// The usual id, unless another question has it here. Then a hash of the question goes before the cause.
    pub(crate) fn id_of_bypass(&self, usual: &str, question: (&str, &str, Option<&[String]>)) -> String {
        let is_other = |story: &AuditRecord| {
            let (check, used, settings) = story.question();
            (check, used) != (question.0, question.1)
                || settings.zip(question.2).is_some_and(|(ours, theirs)| ours != theirs)
        };
        let is_taken = self.get(usual).and_then(|record| record.finding.audit.as_ref()).is_some_and(is_other);
        let (pair, cause) = usual.rsplit_once('.').unwrap_or_default();
        let own = format!("{pair}.{MARK}{:08x}.{cause}", hashed(format!("{question:?}")) as u32);
        if is_taken || self.get(&own).is_some() { own } else { usual.to_owned() }
    }

    /// With the id that it has in this catalog, wherever it comes from.
    pub(crate) fn placed(&self, finding: &Finding) -> Finding {
        let Some(story) = &finding.audit else { return finding.clone() };
        let is_hash = |part: &&str| part.len() == MARK.len() + 8 && part.starts_with(MARK);
        let usual = finding.id.split('.').filter(|part| !is_hash(part)).collect::<Vec<_>>().join(".");
        Finding { id: self.id_of_bypass(&usual, story.question()), ..finding.clone() }
    }
}
