//! JUnit: a suite for each operation. A new finding fails, an accepted one is skipped, and a fixed one passes.

use anyhow::Result;

use super::{Contents, template};

pub(crate) fn render(view: &Contents<'_>) -> Result<String> {
    template::render("junit.xml", include_str!("junit.xml"), view)
}
