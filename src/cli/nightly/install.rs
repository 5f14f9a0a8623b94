//! What a night needs beside this binary: cargo-fuzz, or a build with the newest releases of the linked crates.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::folders;
use super::night::{Night, own_source};
use crate::cli::exit::Exit;
use crate::cli::output::print;

pub(in crate::cli) fn pinned(night: &Night) -> Result<Exit> {
    folders::remove(&night.state.join("source"))?;
    let has_it =
        || Command::new("cargo").args(["fuzz", "--version"]).output().is_ok_and(|it| it.status.success());
    if night.engine == "cargo-fuzz" && !has_it() {
        // The project's folder may pin a Rust that is too old for it.
        let root = night.state.join("built");
        cargo(
            &std::env::temp_dir(),
            &["install", "--quiet", "--locked", "cargo-fuzz", "--root", &root.to_string_lossy()],
        )?;
    }
    Ok(Exit::NothingNew)
}

/// Pins each subject to its newest release, in a copy, so that the reported versions stay true.
pub(in crate::cli) fn newest(night: &Night) -> Result<Exit> {
    pinned(night)?;
    let (source, copy) = (std::path::absolute(own_source())?, night.state.join("source"));
    let left_out =
        [source.join("target"), source.join(".git"), source.join("corpus/work"), night.state.clone()];
    folders::copy(&source, &copy, &|path| !left_out.iter().any(|other| other == path))?;
    let path = copy.join("Cargo.toml");
    let mut manifest: toml::Table = fs::read_to_string(&path)
        .with_context(|| format!("no source of urldiff is in {}", source.display()))?
        .parse()?;
    let subjects = rewrite_pins(&mut manifest, |_, pin| Some(format!(">={}", pin.strip_prefix('=')?)));
    fs::write(&path, manifest.to_string())?;
    cargo(&copy, &["update", "--quiet"])?;
    let resolved = cargo(&copy, &["tree", "--depth", "1", "--edges", "normal", "--prefix", "none"])?;
    let version = |name: &str| {
        resolved.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" v")?.split(' ').next())
    };
    rewrite_pins(&mut manifest, |name, _| {
        version(name).filter(|_| subjects.iter().any(|it| it == name)).map(|it| format!("={it}"))
    });
    fs::write(&path, manifest.to_string())?;
    print(
        &subjects
            .iter()
            .map(|name| format!("{name} {}\n", version(name).unwrap_or_default()))
            .collect::<String>(),
    )?;
    // Not in the copy, which is inside the project.
    let [copy, root] = [&copy, &night.state].map(|path| path.to_string_lossy());
    cargo(&source, &["install", "--quiet", "--locked", "--force", "--path", &copy, "--root", &root])?;
    Ok(Exit::NothingNew)
}

/// Gives the names of the dependencies for which `rewrite` gave another requirement.
fn rewrite_pins(manifest: &mut toml::Table, rewrite: impl Fn(&str, &str) -> Option<String>) -> Vec<String> {
    let mut names = Vec::new();
    for (name, dependency) in
        manifest.get_mut("dependencies").and_then(toml::Value::as_table_mut).into_iter().flatten()
    {
        if let Some(version) = dependency.get_mut("version")
            && let Some(other) = version.as_str().and_then(|version| rewrite(name, version))
        {
            *version = other.into();
            names.push(name.clone());
        }
    }
    names
}

fn cargo(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = Command::new("cargo")
        .current_dir(folder)
        .args(arguments)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    if !output.status.success() {
        bail!("`cargo {}` failed", arguments[0]);
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_pinned_subjects_are_let_go() {
        let mut manifest: toml::Table = include_str!("../../../Cargo.toml").parse().unwrap();
        let names =
            super::rewrite_pins(&mut manifest, |_, pin| Some(format!(">={}", pin.strip_prefix('=')?)));
        assert!(names.contains(&"url".to_owned()) && !names.contains(&"clap".to_owned()));
        assert_eq!(
            manifest["dependencies"]["url"]["version"].as_str(),
            Some(concat!(">=", env!("PINNED_url")))
        );
    }
}
