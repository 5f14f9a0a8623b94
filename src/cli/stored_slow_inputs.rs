//! Times a stored slow input again.

use anyhow::{Result, anyhow};

use super::audit_stages::GUARD;
use super::parser_choice::Choice;
use super::{completeness, timed_subjects, trust};
use crate::parsers::references;
use crate::search::growth;
use crate::triage::Finding;
use crate::triage::slow::finding_of_growth;

/// What a stored finding's pattern shows today: that finding, one of another order, or none. A catalog's word alone starts no code of the user's.
pub(super) fn time_again(choice: &Choice, trusted: &[String], finding: &Finding) -> Result<Option<Finding>> {
    let (name, slow) = (&finding.actual.parser, finding.growth.as_ref().expect("it is a slow one"));
    let is_own = name == GUARD || references::named(name).is_some();
    let is_trusted = trust::is_vouched_for(trusted, name);
    if !(choice.names(name)
        || choice.is_audit_check(name)
        || !choice.is_narrowed() && (is_own || is_trusted)
        || choice.includes(name) && trust::is_safe_to_start(choice, name))
    {
        return Err(anyhow!("{name} does not take part; name it with --parsers, or a function with --trust"));
    }
    let worker = timed_subjects::one(choice, name)?;
    let mut stopwatch = worker.stopwatch();
    // One measurement that is upset must not pass for a fix.
    for _ in 0..3 {
        match growth::confirm(&mut stopwatch, finding.op, &slow.pattern).map_err(anyhow::Error::msg)? {
            Some(today) if today.is_exponential() == slow.is_exponential() => {
                return Ok(Some(finding.clone()));
            }
            Some(today) => return Ok(Some(finding_of_growth(&worker, finding.op, today))),
            None if stopwatch.hung_on.is_some() => {
                completeness::gap(format_args!("{name} now hangs on the input of {}", finding.id));
                return Ok(Some(finding.clone()));
            }
            None => {}
        }
    }
    Ok(None)
}
