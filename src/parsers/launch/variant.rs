//! A bundled worker or a function with another release of a package, or under another interpreter.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::build_tool::{self, Announce};
use super::{Runtime, Runtimes, bundled_workers, cache};
use crate::model::files;

/// What follows the name in `python:urls.py:check@pypi:django==4.2@runtime:/usr/bin/python3`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Variant {
    pub package: Option<Package>,
    runtime: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) struct Package {
    runtime: Runtime,
    pub name: String,
    pub version: String,
}

impl Variant {
    /// The subject's own name, and the rest. The name of a crate's release is left whole.
    pub(crate) fn split(name: &str) -> Result<(&str, Self), String> {
        let (name, runtime) =
            name.split_once("@runtime:").map_or((name, None), |(name, path)| (name, Some(path.into())));
        let (name, package) = if let Some((name, release)) = name.split_once("@pypi:") {
            let (package, version) =
                release.split_once("==").ok_or("write the release as @pypi:NAME==VERSION")?;
            (name, Some(Package::new(Runtime::Python, package, version)?))
        } else if let Some((name, release)) = name.split_once("@npm:") {
            let (package, version) =
                release.rsplit_once('@').ok_or("write the release as @npm:NAME@VERSION")?;
            (name, Some(Package::new(Runtime::Node, package, version)?))
        } else if let Some((name, version)) = name.split_once('@')
            && let Some(bundled) = bundled_workers::named(name)
        {
            let package = bundled.package().ok_or(format!(
                "{name} is no package; {name}@runtime:PATH or --runtime chooses its release"
            ))?;
            (name, Some(Package::new(bundled.runtime, package, version)?))
        } else {
            (name, None)
        };
        Ok((name, Self { package, runtime }))
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn runtimes(&self, language: Runtime, usual: &Runtimes) -> Runtimes {
        usual.clone().into_iter().chain(self.runtime.clone().map(|path| (language, path))).collect()
    }

    /// The command, in an environment in which the release comes before any other. It is installed once.
    pub(crate) fn wrap(
        &self,
        command: Vec<OsString>,
        language: Runtime,
        runtimes: &Runtimes,
        announce: Announce<'_>,
    ) -> Result<Vec<OsString>> {
        let Some(package) = &self.package else { return Ok(command) };
        if package.runtime != language {
            bail!("{} is a package for {}, and the subject is in {language}", package.name, package.runtime);
        }
        let folder = package.install(runtimes, announce)?;
        let variables = if language == Runtime::Python {
            let others = std::env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
            let paths = [folder].into_iter().chain(others.iter().flat_map(std::env::split_paths));
            vec![("PYTHONPATH", std::env::join_paths(paths)?)]
        } else {
            cache::write(&folder, &[("release.cjs", include_str!("../../../workers/release.cjs"))])?;
            let preload = serde_json::to_string(&folder.join("release.cjs"))?;
            let others = std::env::var("NODE_OPTIONS").unwrap_or_default();
            vec![
                ("URLDIFF_PACKAGE", (&package.name).into()),
                ("NODE_OPTIONS", format!("{others} --require {preload}").into()),
            ]
        };
        let assignments = variables
            .into_iter()
            .map(|(name, value)| OsString::from_iter([name.as_ref(), "=".as_ref(), &*value]));
        Ok([OsString::from("env")].into_iter().chain(assignments).chain(command).collect())
    }
}

impl Package {
    /// Neither may be an option, a path, a URL or a range, which the installers would take too.
    fn new(runtime: Runtime, name: &str, version: &str) -> Result<Self, String> {
        let is_word = |text: &str, marks: &str| {
            text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let is_name = match name.strip_prefix('@').and_then(|scoped| scoped.split_once('/')) {
            Some((scope, name)) => runtime == Runtime::Node && is_word(scope, "._-") && is_word(name, "._-"),
            None => is_word(name, "._-"),
        };
        let is_version = is_word(version, ".+!-")
            && version.starts_with(|c: char| c.is_ascii_digit())
            && ![".tgz", ".tar", ".gz", ".whl", ".zip", ".x"].iter().any(|end| version.ends_with(end))
            && (runtime == Runtime::Python || version.split('.').count() >= 3);
        if !is_name || !is_version {
            return Err(format!("{name} {version} is no package with an exact version, such as 1.26.4"));
        }
        Ok(Self { runtime, name: name.to_owned(), version: version.to_owned() })
    }

    /// Whether a library that a subject has loaded is this package. PyPI does not tell `_` from `-`, or case.
    pub(crate) fn is_named(&self, library: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
        plain(library) == plain(&self.name)
    }

    /// No code of the package runs: npm ignores its scripts, and pip takes only wheels.
    fn install(&self, runtimes: &Runtimes, announce: Announce<'_>) -> Result<PathBuf> {
        let program = self.runtime.program(runtimes);
        let interpreter = build_tool::run(Command::new(&program).arg("--version"))?;
        let entry = cache::root()?.join(cache::entry_name("package", (self, interpreter)));
        let (folder, Self { name, version, .. }) = (entry.join("installed"), self);
        files::create_folder(&entry)?;
        if !folder.is_dir() {
            let _ = std::fs::remove_file(entry.join(cache::DONE));
        }
        cache::once(&entry, || {
            announce(&format!("Installing {name} {version} in {}", entry.display()));
            let _ = std::fs::remove_dir_all(&folder);
            files::create_folder(&folder)?;
            let mut command =
                Command::new(if self.runtime == Runtime::Python { program } else { "npm".into() });
            if self.runtime == Runtime::Python {
                command.args([
                    "-I",
                    "-m",
                    "pip",
                    "install",
                    "--quiet",
                    "--disable-pip-version-check",
                    "--only-binary=:all:",
                    "--target",
                ]);
                command.arg(&folder).arg(format!("{name}=={version}"));
            } else {
                command.args([
                    "install",
                    "--ignore-scripts",
                    "--no-audit",
                    "--no-fund",
                    "--loglevel=error",
                    "--prefix",
                ]);
                command.arg(&folder).arg(format!("{name}@{version}"));
            }
            let wheels = if self.runtime == Runtime::Python { " from a wheel" } else { "" };
            build_tool::run(&mut command)
                .map(drop)
                .with_context(|| format!("cannot install {name} {version}{wheels}"))
        })?;
        Ok(folder)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(name: &str) -> Result<String, String> {
        let (name, Variant { package, runtime }) = Variant::split(name)?;
        Ok(format!("{name} {:?} {runtime:?}", package.map(|it| format!("{} {}", it.name, it.version))))
    }

    #[test]
    fn a_name_may_end_in_a_release_and_an_interpreter() {
        assert_eq!(split("python-urllib3@1.26.4").unwrap(), r#"python-urllib3 Some("urllib3 1.26.4") None"#);
        assert_eq!(
            split("node:@a/b:f@npm:@a/b@1.0.0@runtime:/n").unwrap(),
            r#"node:@a/b:f Some("@a/b 1.0.0") Some("/n")"#
        );
        assert_eq!(split("url@2.5.2").unwrap(), "url@2.5.2 None None");
    }

    #[test]
    fn only_an_exact_release_of_the_registry_is_installed() {
        for end in [
            "pypi:--pre==1",
            "pypi:./a==1",
            "pypi:a>=1",
            "npm:a@latest",
            "npm:a/b@1.0.0",
            "npm:a@1.x",
            "npm:a@1.0.0.tgz",
        ] {
            assert!(split(&format!("python:a.py:f@{end}")).is_err(), "{end}");
        }
    }
}
