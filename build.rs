//! Hands the crate the pinned versions of its subjects, the committed catalogs as its baseline, and
//! the sources from which it builds another release of a crate.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // libFuzzer finds the mutator there by its name, which the linker would drop.
    if cfg!(feature = "cli") && std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
        println!("cargo::rustc-link-arg-bins=-Wl,-export_dynamic");
    }
    #[cfg(feature = "harness")]
    {
        export_pinned_versions();
        // The catalogs themselves are not watched, or each `accept` in this checkout would rebuild the crate.
        // `urldiff docs` writes their checksum to this file.
        println!("cargo::rerun-if-changed=src/catalog/baseline.sha1");
        embed_baseline("reports", "baseline");
        embed_baseline("workers/baseline/reports", "workers-baseline");
        embed_baseline("workers/baseline-current/reports", "current-baseline");
        embed_sources();
    }
}

/// Sets `PINNED_<crate>` for each dependency that is pinned to one version.
#[cfg(feature = "harness")]
fn export_pinned_versions() {
    println!("cargo::rerun-if-changed=Cargo.toml");
    let manifest = std::fs::read_to_string("Cargo.toml").expect("Cargo.toml is readable");
    let manifest: toml::Table = manifest.parse().expect("Cargo.toml is TOML");
    for (name, dependency) in manifest["dependencies"].as_table().expect("a table of dependencies") {
        let requirement = dependency.get("version").and_then(toml::Value::as_str);
        if let Some(version) = requirement.and_then(|requirement| requirement.strip_prefix('=')) {
            println!("cargo::rustc-env=PINNED_{name}={version}");
        }
    }
}

/// Writes the files of a catalog into one, with a NUL between them.
#[cfg(feature = "harness")]
fn embed_baseline(folder: &str, name: &str) {
    let read = |path| std::fs::read(path).expect("a readable report");
    write_out(name, &files_below(folder, "json").into_iter().map(read).collect::<Vec<_>>().join(&0));
}

/// Writes a list of paths with their texts, as Rust.
#[cfg(feature = "harness")]
fn embed_sources() {
    let folders = ["src/strict", "src/model", "src/parsers"];
    folders.iter().for_each(|folder| println!("cargo::rerun-if-changed={folder}"));
    let files = folders.map(|folder| files_below(folder, "rs"));
    let entry = |path: &std::path::PathBuf| {
        format!("({path:?}, include_str!({:?})),", path.canonicalize().expect("a readable source"))
    };
    write_out(
        "sources.rs",
        format!("&[{}]", files.iter().flatten().map(entry).collect::<String>()).as_bytes(),
    );
}

/// The files below a folder, in order.
#[cfg(feature = "harness")]
fn files_below(folder: impl AsRef<std::path::Path>, extension: &str) -> Vec<std::path::PathBuf> {
    let mut files = Vec::new();
    for path in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path.is_dir() {
            files.extend(files_below(path, extension));
        } else if path.extension().is_some_and(|end| end == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

#[cfg(feature = "harness")]
fn write_out(name: &str, bytes: &[u8]) {
    let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    std::fs::write(out.join(name), bytes).expect("OUT_DIR is writable");
}
