//! The files that `urldiff worker new` writes.

use std::io::Write;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;

use super::exit::bad_input;
use crate::model::files;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(super) enum Language {
    Python,
    Node,
    Php,
    Ruby,
    Go,
    Java,
    Rust,
}

macro_rules! text_of {
    ($path:literal) => {
        include_str!(concat!("../../", $path))
    };
}

/// Writes the files, and gives their names and the commands that try them. If any is there already, it writes none.
pub(super) fn write(language: Language, is_validator: bool) -> Result<(Vec<String>, String)> {
    let (templates, commands) = match language {
        Language::Python => function(
            "python",
            "py",
            is_validator,
            [text_of!("workers/templates/parser.py"), text_of!("workers/templates/validator.py")],
        ),
        Language::Node => function(
            "node",
            "cjs",
            is_validator,
            [text_of!("workers/templates/parser.cjs"), text_of!("workers/templates/validator.cjs")],
        ),
        Language::Php => function(
            "php",
            "php",
            is_validator,
            [text_of!("workers/templates/parser.php"), text_of!("workers/templates/validator.php")],
        ),
        Language::Ruby => function(
            "ruby",
            "rb",
            is_validator,
            [text_of!("workers/templates/parser.rb"), text_of!("workers/templates/validator.rb")],
        ),
        Language::Go => {
            let commands = format!(
                "go build -o urlworker urlworker.go\n{}",
                worker_command("./urlworker", is_validator)
            );
            (vec![("urlworker.go".to_owned(), text_of!("workers/templates/worker.go").to_owned())], commands)
        }
        Language::Java => {
            let commands =
                format!("javac UrlWorker.java\n{}", worker_command("'java -cp . UrlWorker'", is_validator));
            (
                vec![("UrlWorker.java".to_owned(), text_of!("workers/templates/UrlWorker.java").to_owned())],
                commands,
            )
        }
        Language::Rust if is_validator => {
            return Err(bad_input(
                "in Rust, `urldiff::audit::Audit` takes your check as a closure, in a test",
            ));
        }
        Language::Rust => {
            (rust()?, "cargo fuzz run -s none differential -- -max_total_time=60\nurldiff triage".to_owned())
        }
    };
    if let Some((taken, _)) = templates.iter().find(|(name, _)| Path::new(name).symlink_metadata().is_ok()) {
        return Err(bad_input(format!("{taken} is there already, so nothing was written")));
    }
    templates.iter().try_for_each(|(name, text)| create(name, text))?;
    Ok((templates.into_iter().map(|(name, _)| name).collect(), commands))
}

pub(super) type Templates = Vec<(String, String)>;

fn function(
    language: &str,
    extension: &str,
    is_validator: bool,
    [parser, validator]: [&str; 2],
) -> (Templates, String) {
    let (file, text) = if is_validator { ("url_check", validator) } else { ("url_parser", parser) };
    let file = format!("{file}.{extension}");
    let command = match is_validator {
        true => format!("urldiff audit --check {language}:{file}:check --use whatwg --time 10s"),
        false => format!("urldiff fuzz --parsers {language}:{file}:parse --time 10s"),
    };
    (vec![(file, text.to_owned())], command)
}

fn worker_command(worker: &str, is_validator: bool) -> String {
    match is_validator {
        true => format!("urldiff audit --check mine --worker mine={worker} --use whatwg --time 10s"),
        false => format!("urldiff fuzz --parsers mine --worker mine={worker} --time 10s"),
    }
}

/// That of the crate in the current folder.
pub(super) fn crate_name() -> Option<String> {
    let manifest = fs::read_to_string("Cargo.toml").ok().and_then(|text| text.parse::<toml::Table>().ok());
    let name = manifest.as_ref().and_then(|manifest| manifest.get("package")?.get("name")?.as_str());
    let name =
        name.filter(|name| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)));
    name.map(str::to_owned)
}

pub(super) const ADAPTER: (&str, &str) = ("urldiff_adapter.rs", text_of!("workers/templates/adapter.rs"));

fn rust() -> Result<Templates> {
    let name = &crate_name().ok_or_else(|| {
        bad_input("run this in the folder of your crate, beside a Cargo.toml with a [package]")
    })?;
    let source = toml::Value::from(env!("CARGO_MANIFEST_DIR")).to_string();
    let templates = [
        ADAPTER,
        ("urldiff.toml", "parsers = [\"CRATE\"]\n\n[crates.CRATE]\nadapter = \"urldiff_adapter.rs\"\n"),
        ("fuzz/Cargo.toml", text_of!("workers/templates/fuzz.toml")),
        ("fuzz/fuzz_targets/differential.rs", text_of!("workers/templates/differential.rs")),
        (
            ".cargo/config.toml",
            "# Under `cargo fuzz`, only your crate gets coverage.\n[build]\nrustc-wrapper = \".cargo/rustc-wrapper\"\n",
        ),
        (".cargo/rustc-wrapper", text_of!(".cargo/rustc-wrapper")),
    ];
    let fill = |text: &str| text.replace("CRATE", name).replace("\"SOURCE\"", &source);
    Ok(templates.map(|(file, text)| (file.to_owned(), fill(text))).into())
}

/// It overwrites nothing.
pub(super) fn create(name: &str, text: &str) -> Result<()> {
    create_new(Path::new(name), text)
        .map_err(|error| bad_input(files::naming("write", Path::new(name), &error)))
}

fn create_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = fs::File::options();
    #[cfg(unix)]
    if text.starts_with("#!/") {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    }
    options.write(true).create_new(true).open(path)?.write_all(text.as_bytes())
}
