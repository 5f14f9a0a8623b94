//! Runs a command that the kernel refuses every socket to. Clients and validators block sockets in their
//! own language too, but native code and child processes would get round that.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};

/// The command, started through the hidden `urldiff offline`.
pub(super) fn wrapped(command: Vec<OsString>) -> Result<Vec<OsString>> {
    match cfg!(target_os = "linux") {
        true => Ok([std::env::current_exe()?.into(), "offline".into(), "--".into()]
            .into_iter()
            .chain(command)
            .collect()),
        false => Ok(command),
    }
}

/// Becomes the command, so it only comes back with an error.
#[cfg(target_os = "linux")]
pub(crate) fn exec(command: &[OsString]) -> Result<()> {
    use std::os::unix::process::CommandExt;

    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    #[allow(clippy::useless_conversion, reason = "the numbers are narrower on some platforms")]
    let refused = [libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (i64::from(call), Vec::new()));
    let refusal = SeccompAction::Errno(libc::EACCES.cast_unsigned());
    // Where there is no such filter, the block in the worker's own language is what is left.
    if let Ok(architecture) = std::env::consts::ARCH.try_into() {
        let filter: BpfProgram =
            SeccompFilter::new(refused.into(), SeccompAction::Allow, refusal, architecture)?.try_into()?;
        let _ = seccompiler::apply_filter(&filter);
    }
    Err(Command::new(&command[0]).args(&command[1..]).exec())
        .with_context(|| format!("cannot start {}", command[0].display()))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn exec(command: &[OsString]) -> Result<()> {
    let status = Command::new(&command[0]).args(&command[1..]).status().context("cannot start the worker")?;
    std::process::exit(status.code().unwrap_or(1))
}
