//! Ends a worker and all that it started when urldiff ends, even by `kill -9`.

use std::io;
use std::process::{Child, Command};

/// A shell that leads the worker's process group, and kills the group when its input closes. The
/// group also keeps Ctrl-C from the worker, where it would look like a crash of the subject.
pub(super) struct KillOnExit(Option<Child>);

impl KillOnExit {
    #[cfg(unix)]
    pub(super) fn watch(worker: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read _; kill -s KILL 0"]).process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        worker.process_group(shell.id().cast_signed());
        Ok(Self(Some(shell)))
    }

    /// Without process groups, a worker that does not hang still ends with its input.
    #[cfg(not(unix))]
    pub(super) fn watch(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }

    pub(super) fn group(&self) -> u32 {
        self.0.as_ref().map_or(0, Child::id)
    }

    pub(super) fn kill_now(&mut self) {
        // `wait` closes the shell's input first.
        self.0.take().map(|mut shell| shell.wait());
    }
}

impl Drop for KillOnExit {
    fn drop(&mut self) {
        self.kill_now();
    }
}
