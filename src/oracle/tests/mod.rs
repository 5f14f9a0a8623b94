//! Tests of the oracle and its causes together.

mod asking;
mod examples_of_causes;
mod limits_of_causes;
mod no_bystander;
mod planted_faults;
mod properties;
mod recorded_verdicts;
