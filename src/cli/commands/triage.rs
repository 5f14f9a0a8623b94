//! `urldiff triage`

use anyhow::Result;

use crate::cli::cataloguer::Cataloguer;
use crate::cli::exit::Exit;
use crate::cli::fail_on::FailOn;
use crate::cli::output::remark;
use crate::cli::recorded_answers::Answers;
use crate::cli::session::Session;
use crate::fuzz_target::artifacts;
use crate::model::files;
use crate::search::spool::Spool;

pub(super) fn run(session: &Session, fail_on: FailOn) -> Result<Exit> {
    let artifacts = artifacts::list(&session.folder)?;
    if artifacts.is_empty() {
        session.check_folder()?;
    }
    let catalog = session.writable_catalog()?;
    let oracle = session.oracle()?;
    let mut cataloguer = Cataloguer::new(&oracle, catalog);
    let mut claimed = Vec::new();
    let mut inputs = 0;
    for spool in files::entries(&session.folder.spools())?.into_iter().filter(|path| path.is_dir()).map(Spool)
    {
        if let Some(claim) = spool.claim()? {
            inputs += cataloguer.add_spool(&spool, Vec::new())?;
            claimed.push((spool, claim));
        }
    }
    // These belong to cargo-fuzz, and stay where they are.
    for (op, path) in artifacts {
        cataloguer.add(&Spool::read_artifact(op, &path)?, &path);
        inputs += 1;
    }
    if inputs == 0 {
        remark(format_args!("Nothing waits for triage in {}", session.folder.spools().display()));
        return Ok(Exit::NothingNew);
    }
    let exit = cataloguer.finish(&Answers::default(), fail_on);
    claimed.iter().for_each(|(spool, _)| spool.remove_if_empty());
    exit
}
