//! Writes a bundled worker to the cache, builds it there, and gives its command.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Runtime::{Cxx, Go, Java, Node, Php, Python, Ruby};
use super::build_tool::{self, Announce};
use super::bundled_workers::{Bundled, Duty, Needs};
use super::no_sockets::{self, Refusal};
use super::{Runtimes, cache};

impl Bundled {
    /// Puts it in the cache, and builds it there if it needs a compiler.
    pub(crate) fn command(&self, runtimes: &Runtimes, announce: Announce<'_>) -> Result<Vec<OsString>> {
        let command = self.unguarded_command(runtimes, announce)?;
        if self.duty == Duty::Client { no_sockets::wrapped(command, Refusal::Error) } else { Ok(command) }
    }

    pub(super) fn unguarded_command(
        &self,
        runtimes: &Runtimes,
        announce: Announce<'_>,
    ) -> Result<Vec<OsString>> {
        let program = self.runtime.program(runtimes);
        let flags = ["CXXFLAGS", "LDFLAGS"].map(|name| env::var(name).ok().filter(|_| self.runtime == Cxx));
        let flags: Vec<String> =
            flags.iter().flatten().filter_map(|flags| shlex::split(flags)).flatten().collect();
        let compiler = match self.runtime {
            Go | Java | Cxx => Some(self.version(&program)?),
            _ => None,
        };
        let (main, _) = self.sources[0];
        let jars = if matches!(self.needs, Needs::Tomcat) { tomcat_jars() } else { Vec::new() };
        let folder = cache::root()?.join(cache::entry_name(main, (self.sources, compiler, &flags, &jars)));
        cache::write(&folder, self.sources)?;
        let files = self.sources.iter().map(|(name, _)| folder.join(name));
        let (main, built) = (folder.join(main), folder.join("worker"));
        let build = |command: &mut Command| {
            cache::once(&folder, || {
                announce(&format!("Building {} in {}", self.name, folder.display()));
                // Go would take what is left of a damaged binary for a good one, or refuse to replace it.
                let _ = std::fs::remove_file(&built);
                build_tool::run(command).map(drop)
            })
        };
        let command: Vec<OsString> = match self.runtime {
            Python | Node | Ruby => vec![program.into(), main.into()],
            // PHP would print its warnings among the replies.
            Php => vec![program.into(), "-d".into(), "display_errors=stderr".into(), main.into()],
            Java => {
                let class_path = env::join_paths([&folder].into_iter().chain(&jars))?;
                let mut javac = Command::new(program.with_file_name("javac"));
                build(javac.arg("-cp").arg(&class_path).arg("-d").arg(&folder).args(files))?;
                let options = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-cp"];
                [program.into()]
                    .into_iter()
                    .chain(options.map(OsString::from))
                    .chain([class_path, main.file_stem().unwrap_or_default().into()])
                    .collect()
            }
            Go => {
                // It runs elsewhere, so that no `go.mod` of the user's bears on it.
                let is_path = program.components().count() > 1;
                let mut command = Command::new(if is_path { std::path::absolute(program)? } else { program });
                // Without modules, a new Go would behave as 1.20 did.
                command.envs([
                    ("GO111MODULE", "on"),
                    ("GOWORK", "off"),
                    ("GOFLAGS", ""),
                    ("CGO_ENABLED", "0"),
                ]);
                build(command.current_dir(env::temp_dir()).args(["build", "-o"]).arg(&built).args(files))?;
                return Ok(vec![built.into()]);
            }
            Cxx => {
                let mut command = Command::new(program);
                build(
                    command
                        .args(["-std=c++17", "-O2", "-o"])
                        .args([&built, &main])
                        .args(flags)
                        .args(self.words),
                )?;
                return Ok(vec![built.into()]);
            }
        };
        Ok(command.into_iter().chain(self.words.iter().map(OsString::from)).collect())
    }

    pub(super) fn version(&self, program: &Path) -> Result<[String; 2]> {
        build_tool::run(Command::new(program).arg(match self.runtime {
            Go => "version",
            Java => "-version",
            _ => "--version",
        }))
    }
}

fn tomcat_jars() -> Vec<PathBuf> {
    match env::var_os("CATALINA_HOME") {
        Some(home) => ["lib/*", "bin/tomcat-juli.jar"].map(|name| Path::new(&home).join(name)).into(),
        None => {
            let jars = |release| {
                ["embed-core", "annotations-api"]
                    .map(|part| format!("/usr/share/java/tomcat{release}-{part}.jar").into())
            };
            let is_installed = |jars: &[PathBuf; 2]| jars.iter().all(|jar| jar.is_file());
            [11, 10, 9].map(jars).into_iter().find(is_installed).map(Vec::from).unwrap_or_default()
        }
    }
}
