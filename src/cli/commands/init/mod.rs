//! `urldiff init`

mod project_templates;

use std::path::Path;

use anyhow::Result;

use crate::cli::exit::{Exit, bad_input};
use crate::cli::output::{print, remark};
use crate::cli::{config, worker_templates};

pub(super) fn run() -> Result<Exit> {
    let language = project_templates::language_here();
    let (kept, new): (Vec<_>, Vec<_>) = project_templates::files(language)
        .into_iter()
        .partition(|(name, _)| Path::new(name).symlink_metadata().is_ok());
    for (name, _) in &kept {
        remark(format_args!("note: {name} is there already, and is left as it is."));
    }
    if new.is_empty() {
        return Err(bad_input("there was nothing to write"));
    }
    new.iter().try_for_each(|(name, text)| worker_templates::create(name, text))?;
    let names: Vec<&str> = new.iter().map(|(name, _)| name.as_str()).collect();
    let kind =
        language.map_or("a project in any language".to_owned(), |language| format!("a {language:?} project"));
    print(&format!(
        "Wrote {} for {kind}.\n\nNext, name your code in {}: it has an example of each kind. Then run\n\n  urldiff check\n",
        names.join(", "),
        config::FILE
    ))?;
    Ok(Exit::NothingNew)
}
