//! Builds another release of a crate as a worker, from urldiff's own adapter or from the user's.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::{Table, toml};

use super::build_tool::{self, Announce};
use super::cache;
pub(crate) use super::crate_source::Source;
use crate::parsers::linked;

/// The modules that a worker shares with urldiff, so that it reads and answers as a linked crate does.
const SOURCES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));
const MAIN: &str = include_str!("../../../workers/release.rs");

/// A crate of the user's, as `urldiff.toml` describes it.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OwnCrate {
    /// Its name for cargo, if that is not the parser's.
    package: Option<String>,
    /// A file with `pub fn parser() -> impl Parser`.
    adapter: PathBuf,
}

pub(crate) fn command(
    name: &str,
    own: Option<&OwnCrate>,
    source: &Source,
    announce: Announce<'_>,
) -> Result<Vec<OsString>> {
    let (package, adapter) = adapter(name, own)?;
    let dependency = source.dependency(package)?;
    let commit = dependency.get("rev").and_then(toml::Value::as_str).map(|commit| format!("+{commit:.9}"));
    let mut dependencies = toml! {
        form_urlencoded = "1"
        hex = "0.4"
        memchr = "2"
        percent-encoding = "2"
        serde = { version = "1", features = ["derive"] }
        serde_json = { version = "1", features = ["preserve_order"] }
        simdutf8 = "0.1"
    };
    dependencies.insert(package.to_owned(), dependency.into());
    if let (Source::Registry(version), "url") = (source, package) {
        dependencies
            .extend(idna_of_the_time(version).map(|idna| ("idna".to_owned(), format!("={idna}").into())));
    }
    let entry =
        cache::entry_name(&name.replace('+', "-"), (dependencies.to_string(), &adapter, SOURCES, MAIN));
    let (folder, target) = (cache::root()?.join(&entry), cache::root()?.join("target"));
    let manifest = toml! {
        package = { name = (format!("worker-{entry}")), version = "0.0.0", edition = "2024" }
        workspace = {}
        features = { default = ["harness", "release-worker"], harness = [], release-worker = [] }
        dependencies = dependencies
        profile = { release = { opt-level = 2 } }
    };
    cache::write(&folder, SOURCES)?;
    cache::write(
        &folder,
        &[
            ("Cargo.toml", &manifest.to_string()),
            ("src/main.rs", MAIN),
            ("src/parsers/linked/subject.rs", &adapter),
        ],
    )?;
    let built = target.join("release").join(format!("worker-{entry}"));
    // Only a folder can change while its name stays.
    if !built.exists() || matches!(source, Source::Path(_)) {
        announce(&format!("Building {name} {source} in {}", folder.display()));
        let mut cargo = Command::new("cargo");
        cargo.args(["build", "--release", "--quiet", "--manifest-path"]).arg(folder.join("Cargo.toml"));
        cargo.arg("--target-dir").arg(target).env_remove("CARGO_BUILD_TARGET");
        // The adapters want these at compile time, but the version that counts is the lock file's.
        cargo.envs(linked::all().map(|linked| (format!("PINNED_{}", linked.package), "")));
        build_tool::run(&mut cargo)?;
    }
    let version = locked_version(&folder, package)? + &commit.unwrap_or_default();
    Ok(vec![built.into(), version.into()])
}

/// The package, and the text of a module that has `parser()`.
fn adapter<'a>(name: &'a str, own: Option<&'a OwnCrate>) -> Result<(&'a str, String)> {
    if let Some(OwnCrate { package, adapter }) = own {
        let text =
            fs::read_to_string(adapter).with_context(|| format!("cannot read {}", adapter.display()))?;
        return Ok((package.as_deref().unwrap_or(name), text));
    }
    let package = linked::named(name).context("it has no adapter")?.package;
    let (name, mode) = name.split_once('+').unwrap_or((name, "crate"));
    let file = format!("{}.rs", name.replace('-', "_"));
    let (_, text) = SOURCES
        .iter()
        .find(|(path, _)| Path::new(path) == Path::new("src/parsers/linked").join(&file))
        .context("its adapter is not carried")?;
    Ok((
        package,
        format!("{text}\npub fn parser() -> impl crate::parsers::Parser {{ {} }}\n", mode.to_uppercase()),
    ))
}

/// cargo would give an old `url` a patched `idna`, and so hide the bugs that its users had.
fn idna_of_the_time(url: &str) -> Option<&'static str> {
    Some(match url {
        "2.0.0" | "2.1.0" | "2.1.1" | "2.2.0" => "0.2.0",
        "2.2.1" => "0.2.2",
        "2.2.2" | "2.3.0" => "0.2.3",
        "2.5.1" => "1.0.0",
        "2.5.4" => "1.0.3",
        _ => return None,
    })
}

/// A lock file can have the package twice. Ours then names the version that it depends on.
fn locked_version(folder: &Path, package: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Locked {
        name: String,
        version: String,
        #[serde(default)]
        dependencies: Vec<String>,
    }
    let mut lock: Table = fs::read_to_string(folder.join("Cargo.lock"))?.parse()?;
    let all: Vec<Locked> = lock.remove("package").context("an empty lock file")?.try_into()?;
    let ours = all.iter().filter(|locked| locked.name.starts_with("worker-") && locked.version == "0.0.0");
    let named = ours
        .flat_map(|ours| &ours.dependencies)
        .find_map(|entry| entry.strip_prefix(package)?.strip_prefix(' ')?.split(' ').next());
    let only = || all.iter().find(|locked| locked.name == package).map(|locked| locked.version.as_str());
    Ok(named.or_else(only).context("the lock file lacks the package")?.to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_linked_parser_can_be_built_in_another_release() {
        for parser in crate::parsers::linked() {
            let (_, text) = super::adapter(parser.name(), None).unwrap();
            assert!(text.contains(&format!("name: {:?},", parser.name())), "{}", parser.name());
        }
    }
}
