//! Where another release of a crate comes from: what follows the `@` in its name.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use toml::{Table, toml};

use super::build_tool;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Registry(String),
    Path(PathBuf),
    /// A repository on this machine, and a revision in it.
    Git(PathBuf, String),
}

impl Source {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        let core: Vec<&str> = text.split(['-', '+']).next().unwrap_or_default().split('.').collect();
        match text.split_once(':') {
            Some(("path", path)) if Path::new(path).join("Cargo.toml").is_file() => {
                Ok(Self::Path(path.into()))
            }
            Some(("path", path)) => Err(format!("there is no Cargo.toml in {path:?}")),
            Some(("git", rest)) => {
                let (repository, revision) = rest.rsplit_once('#').unwrap_or((".", rest));
                Ok(Self::Git(repository.into(), revision.to_owned()))
            }
            None if core.len() == 3 && core.into_iter().all(is_number) => Ok(Self::Registry(text.to_owned())),
            _ => Err(
                "after the @ comes a version such as 2.5.2, path:FOLDER, git:REVISION or git:FOLDER#REVISION"
                    .to_owned(),
            ),
        }
    }

    /// The package's entry among cargo's dependencies.
    pub(super) fn dependency(&self, package: &str) -> Result<Table> {
        Ok(match self {
            Self::Registry(version) => toml! { version = (format!("={version}")) },
            Self::Path(folder) => toml! { path = (package_folder(folder, package)?) },
            Self::Git(repository, revision) => {
                let git = |arguments: &[&str]| {
                    let [output, _] = build_tool::run(
                        Command::new("git").arg("-C").arg(repository).arg("rev-parse").args(arguments),
                    )?;
                    anyhow::Ok(output)
                };
                let top = url::Url::from_file_path(git(&["--show-toplevel"])?)
                    .ok()
                    .context("git named no folder")?;
                let commit = git(&["--verify", "--end-of-options", &format!("{revision}^{{commit}}")])
                    .with_context(|| format!("{} has no revision {revision:?}", repository.display()))?;
                toml! { git = (top.as_str()) rev = commit }
            }
        })
    }
}

/// The folder may be the root of a workspace that has the package as a member.
fn package_folder(folder: &Path, package: &str) -> Result<String> {
    let mut command = Command::new("cargo");
    command
        .args(["metadata", "--no-deps", "--format-version=1", "--manifest-path"])
        .arg(folder.join("Cargo.toml"));
    let metadata: serde_json::Value = serde_json::from_str(&build_tool::run(&mut command)?[0])?;
    let member =
        metadata["packages"].as_array().into_iter().flatten().find(|member| member["name"] == package);
    let found = member.and_then(|member| Path::new(member["manifest_path"].as_str()?).parent()?.to_str());
    Ok(found.with_context(|| format!("{} has no package named {package}", folder.display()))?.to_owned())
}

impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Registry(version) => f.write_str(version),
            Self::Path(folder) => write!(f, "from {}", folder.display()),
            Self::Git(_, revision) => write!(f, "at {revision}"),
        }
    }
}
