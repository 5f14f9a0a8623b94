//! A bypass belongs to its question. One that was found with other settings neither shares an acceptance nor a file.

use super::Catalog;
use crate::model::json::json_line;
use crate::search::behaviour::hashed;
use crate::triage::Finding;

const MARK: &str = "with-";

impl Catalog {
    /// The usual id, unless another question or another domain has it here. Then a hash of the question goes before the cause.
    pub(crate) fn id_of_bypass(
        &self,
        usual: &str,
        question: (&str, &str, Option<&[String]>),
        domain: Option<&str>,
    ) -> String {
        let is_other = |finding: &Finding| {
            let Some(story) = &finding.audit else { return false };
            // Earlier releases did not note the domain, but their witness goes there.
            let reached = finding.actual.value.as_ref().map(|host| &host.0[..]);
            let is_noted_late =
                story.domain.is_none() && domain.is_some() && reached == domain.map(str::as_bytes);
            let (check, used, settings) = story.question();
            story.domain.as_deref() != domain && !is_noted_late
                || (check, used) != (question.0, question.1)
                || settings.zip(question.2).is_some_and(|(ours, theirs)| ours != theirs)
        };
        let is_taken = self.get(usual).is_some_and(|record| is_other(&record.finding));
        let (pair, cause) = usual.rsplit_once('.').unwrap_or_default();
        let own = format!("{pair}.{MARK}{:08x}.{cause}", hashed(json_line(&(question, domain))) as u32);
        if is_taken || self.get(&own).is_some() { own } else { usual.to_owned() }
    }

    /// With the id that it has in this catalog, wherever it comes from.
    pub(crate) fn placed(&self, finding: &Finding) -> Finding {
        let Some(story) = &finding.audit else { return finding.clone() };
        let is_hash = |part: &&str| part.len() == MARK.len() + 8 && part.starts_with(MARK);
        let usual = finding.id.split('.').filter(|part| !is_hash(part)).collect::<Vec<_>>().join(".");
        Finding {
            id: self.id_of_bypass(&usual, story.question(), story.domain.as_deref()),
            ..finding.clone()
        }
    }
}
