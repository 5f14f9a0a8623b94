//! The reason for a bypass in words, and its fix. A sentence says what an experiment showed, and no more.
//!
//! A fix asks for something that the check was just seen not to do.

use super::diagnosis::{Diagnosis, Reason};
use super::policies::shown;
use super::stack::{Pair, Stack};

/// Why it gets through, and how to stop it. The second is empty if the reason is not known.
pub(super) fn of(
    stack: &Stack,
    pair: Pair,
    Diagnosis { input, breach, reason, .. }: &Diagnosis,
) -> [String; 2] {
    let used = &stack.uses[pair.used].name;
    match reason {
        Reason::Techniques(techniques, plain) => {
            let what = techniques.iter().map(|technique| technique.what).collect::<Vec<_>>().join(" and ");
            let text = shown(Some(plain));
            let seen = match stack.allowed(pair.check, plain) {
                None if stack.network.is_some() => format!("It refuses {text}, which names the same place."),
                None => format!("{used} goes the same way with {text}, which the check denies."),
                Some(passed) if passed.output != *plain => {
                    format!(
                        "For {text} the check hands on {}, with which {used} keeps the policy.",
                        shown(Some(&passed.output))
                    )
                }
                Some(_) => format!("The check also allows {text}, with which {used} keeps the policy."),
            };
            [format!("{seen} The difference is {what}."), techniques[0].fix.to_owned()]
        }
        Reason::Known(cause, at_fault) => {
            let who = match at_fault {
                Some(id) => format!("{} leaves its standard here", stack.oracle.name(*id)),
                None => "The standards of the two differ here".to_owned(),
            };
            let fix = format!(
                "Allow only letters, digits, `-` and `.` in a host, or check the host that {used} reads."
            );
            [format!("{who}. {}", cause.text), fix]
        }
        Reason::Rewritten => {
            let output = stack.allowed(pair.check, input).map(|passed| passed.output);
            let why = format!(
                "The check hands on {}, and denies that when it is given it.",
                shown(output.as_deref())
            );
            [why, "Check what is handed on, after it has been rewritten.".to_owned()]
        }
        Reason::BaseScheme(swapped) => [
            format!(
                "The check denies {}, which {used} takes for a local path. So the two resolve against bases whose schemes differ.",
                shown(Some(swapped))
            ),
            format!(
                "Resolve against the real page, {}, or refuse a scheme that is not followed by `//`.",
                stack.goal.settings.base
            ),
        ],
        Reason::Plain => ["It takes no technique: the check allows what the policy forbids.", breach.fix]
            .map(str::to_owned),
        Reason::Unexplained(_) => ["No known technique accounts for it.".to_owned(), String::new()],
    }
}
