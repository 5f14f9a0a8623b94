//! A parser's recorded answers, which hold it still as a snapshot test does.
//!
//! An accepted id hides whatever falls under it later. A recorded answer needs no cause and no search: the parser
//! either gives it again, or it has changed.

mod answer;
mod choice_of_inputs;
mod comparison;
mod near_valid;

pub(crate) use answer::Answer;
pub(crate) use choice_of_inputs::{extend, forget_skipped};
pub(crate) use comparison::{Comparison, compare};
