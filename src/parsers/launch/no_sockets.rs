//! Runs a command that the kernel refuses every socket to. Clients and validators block sockets in their
//! own language too, but native code and child processes would get round that.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

use crate::model::named_enum;

named_enum! {
    /// What happens to a process that asks for a socket of the internet.
    pub(crate) enum Refusal("refusal") {
        /// The call fails.
        Error = "error",
        /// The process ends. A fetcher would swallow an error, and then seem to have refused the URL.
        Death = "death",
    }
}

/// The command, started through the hidden `urldiff offline`.
pub(super) fn wrapped(command: Vec<OsString>, refusal: Refusal) -> Result<Vec<OsString>> {
    match cfg!(target_os = "linux") {
        true => Ok([std::env::current_exe()?.into(), "offline".into(), refusal.name().into(), "--".into()]
            .into_iter()
            .chain(command)
            .collect()),
        false => Ok(command),
    }
}

/// Becomes the command, so it only comes back with an error.
#[cfg(target_os = "linux")]
pub(crate) fn exec(command: &[OsString], refusal: Refusal) -> Result<()> {
    use std::os::unix::process::CommandExt;

    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    #[allow(clippy::useless_conversion, reason = "the numbers are narrower on some platforms")]
    let [socket, io_uring] = [libc::SYS_socket, libc::SYS_io_uring_setup].map(i64::from);
    let mut filters = vec![(
        vec![(socket, vec![]), (io_uring, vec![])],
        SeccompAction::Errno(libc::EACCES.cast_unsigned()),
    )];
    if refusal == Refusal::Death {
        let of_family = |family: i32| {
            SeccompRule::new(vec![SeccompCondition::new(
                0,
                SeccompCmpArgLen::Dword,
                SeccompCmpOp::Eq,
                family as u64,
            )?])
        };
        filters.push((
            vec![(socket, vec![of_family(libc::AF_INET)?, of_family(libc::AF_INET6)?])],
            SeccompAction::KillProcess,
        ));
    }
    // Where there is no such filter, the block in the worker's own language is what is left.
    if let Ok(architecture) = std::env::consts::ARCH.try_into() {
        for (calls, action) in filters {
            let filter: BpfProgram =
                SeccompFilter::new(calls.into_iter().collect(), SeccompAction::Allow, action, architecture)?
                    .try_into()?;
            let _ = seccompiler::apply_filter(&filter);
        }
    }
    Err(Command::new(&command[0]).args(&command[1..]).exec())
        .with_context(|| format!("cannot start {}", command[0].display()))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn exec(command: &[OsString], _: Refusal) -> Result<()> {
    let status = Command::new(&command[0]).args(&command[1..]).status().context("cannot start the worker")?;
    std::process::exit(status.code().unwrap_or(1))
}
