//! Deviations in how the credentials are split from the host.

use crate::oracle::causes::cause::{Cause, Clause::Url, Example::Parse, Stance};
use crate::oracle::causes::deviations::switches::Switches;
use crate::whatwg::parser::{Next, Parser, State};

pub(super) static EMPTY_HOST_AFTER_AT: Cause = Cause {
    name: "empty-host-after-at",
    text: "An `@` with empty credentials before it and no host after it is accepted. It should be refused.",
    clauses: &[Url("authority state", "authority-state")],
    examples: &[Parse("x://@"), Parse("x://:@/p")],
    stance: Stance::Bug,
};

pub(super) fn authority_state<'a>(parser: &mut Parser<'a>, switches: &mut Switches<'_>) -> Next<'a> {
    if (parser.input == "@" || parser.segment() == ":@") && switches.fire(&EMPTY_HOST_AFTER_AT) {
        parser.take_segment();
        return Ok(State::Host);
    }
    parser.authority_state()
}
