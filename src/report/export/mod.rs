//! The witnesses of a catalog in forms that other tools and test suites take. Nothing here writes a file.

pub(crate) mod corpus;
pub(crate) mod csv;
mod expected;
pub(crate) mod jsonl;
pub(crate) mod regression_tests;
pub(crate) mod wpt;

use expected::{expected, witnesses};
