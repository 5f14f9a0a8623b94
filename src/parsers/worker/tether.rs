//! Ends a worker and all that it started when urldiff ends, even by `kill -9`.

use std::io;
use std::process::{Child, Command};

/// A shell that leads the worker's process group, and kills the group when its input closes. The
/// group also keeps Ctrl-C from the worker, where it would look like a crash of the subject.
pub(super) struct Tether(Option<Child>);

impl Tether {
    #[cfg(unix)]
    pub(super) fn tie(worker: &mut Command) -> io::Result<Self> {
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
    pub(super) fn tie(_: &mut Command) -> io::Result<Self> {
        Ok(Self(None))
    }

    pub(super) fn cut(&mut self) {
        // `wait` closes the shell's input first.
        self.0.take().map(|mut shell| shell.wait());
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        self.cut();
    }
}
