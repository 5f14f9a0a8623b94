//! Deviations in how the credentials are split from the host.

use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Next, Parser, State};
use crate::whatwg::percent;

pub(super) static EMPTY_HOST_AFTER_AT: Cause = Cause {
    name: "empty-host-after-at",
    text: "An `@` with empty credentials before it and no host after it is accepted. It should be refused.",
    clauses: &[Url("authority state", "authority-state")],
    examples: &[Parse("x://@"), Parse("x://:@/p")],
    stance: Stance::Bug,
};

pub(super) fn authority_state<'a>(parser: &mut Parser<'a>, switches: &mut Switches<'_>) -> Next<'a> {
    let authority = parser.segment();
    if (parser.input == "@" || authority == ":@") && switches.fire(&EMPTY_HOST_AFTER_AT) {
        parser.take_segment();
        return Ok(State::Host);
    }
    let next = parser.authority_state()?;
    if let Some(name) = cut_username(authority)
        && switches.fire(&USERNAME_CUT_AT_LAST_AT)
    {
        parser.url.username = percent::encode(name, &percent::USERINFO);
    }
    Ok(next)
}

pub(super) static USERNAME_CUT_AT_LAST_AT: Cause = Cause {
    name: "username-cut-at-last-at",
    text: "A username that has an `@`, and a `:` after it, loses all from its last `@` on.",
    clauses: &[Url("authority state", "authority-state")],
    examples: &[Parse("http://u@v:p@a.example/")],
    stance: Stance::Bug,
};

fn cut_username(authority: &str) -> Option<&str> {
    let (userinfo, _) = authority.rsplit_once('@')?;
    let (username, _) = userinfo.split_once(':')?;
    Some(username.rsplit_once('@')?.0)
}
