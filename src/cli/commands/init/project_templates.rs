//! The files that `urldiff init` writes, for the language of the current folder.

use std::path::Path;

use crate::cli::config;
use crate::cli::worker_templates::{self, ADAPTER, Language, Templates};
use crate::model::files;

/// The files that mark a project, and the extension of its sources. Many projects have a `package.json` only for their tools.
const MARKS: [(Language, &[&str], &str); 7] = [
    (Language::Rust, &["Cargo.toml"], "rs"),
    (Language::Python, &["pyproject.toml", "setup.py", "requirements.txt", "Pipfile"], "py"),
    (Language::Go, &["go.mod"], "go"),
    (Language::Java, &["pom.xml", "build.gradle", "build.gradle.kts"], "java"),
    (Language::Php, &["composer.json"], "php"),
    (Language::Ruby, &["Gemfile"], "rb"),
    (Language::Node, &["package.json"], "js"),
];

fn has(name: &str) -> bool {
    Path::new(name).exists()
}

pub(super) fn language_here() -> Option<Language> {
    let entries = files::entries(Path::new(".")).unwrap_or_default();
    let has_source =
        |extension: &str| entries.iter().any(|path| path.extension().is_some_and(|end| end == extension));
    let marked = MARKS.iter().find(|(_, names, _)| names.iter().any(|name| has(name)));
    marked
        .or_else(|| MARKS.iter().find(|(.., extension)| has_source(extension)))
        .map(|(language, ..)| *language)
}

pub(super) fn files(language: Option<Language>) -> Templates {
    let name = worker_templates::crate_name().unwrap_or_else(|| "mine".to_owned());
    let workflow = include_str!("../../../../workers/templates/workflow.yml")
        .replace("      # SETUP\n", &setup(language));
    let mut files = vec![
        (config::FILE.to_owned(), config(language, &name)),
        (".github/workflows/urldiff.yml".to_owned(), workflow),
    ];
    if !has(config::FILE) {
        // A night refuses a folder of results that is missing, and git keeps none that is empty.
        files.push(("urldiff/.gitkeep".to_owned(), String::new()));
        if language == Some(Language::Rust) {
            files.push((ADAPTER.0.to_owned(), ADAPTER.1.replace("CRATE", &name)));
        }
    }
    files
}

/// Every example is a comment, since only the user knows which functions are safe to call.
fn config(language: Option<Language>, crate_name: &str) -> String {
    let function = |prefix: &str, client| {
        let parser = format!(
            "## The function gets the text, and returns a mapping with some of scheme, userinfo, host, port, path, query and fragment.\n\
             # parsers = [\"mine\"]\n# [functions.mine]\n# call = \"{prefix}:parse\"\n# standard = \"rfc3986\"   # or \"whatwg\"\n"
        );
        (parser, format!("{prefix}:is_allowed"), client)
    };
    let worker = |start: &str, command: &str, client| {
        let parser = format!("## {start}\n# parsers = [\"mine\"]\n# [workers]\n# mine = \"{command}\"\n");
        (parser, "mine".to_owned(), client)
    };
    let (parser, check, client) = match language {
        Some(Language::Python) => function("python:urls.py", "python-urlopen"),
        Some(Language::Node) => function("node:urls.js", "node-fetch"),
        Some(Language::Php) => function("php:urls.php", "curl"),
        Some(Language::Ruby) => function("ruby:urls.rb", "ruby"),
        Some(Language::Go) => {
            worker("`urldiff worker new go` writes a worker to start from.", "./urlworker", "go-http")
        }
        Some(Language::Java) => worker(
            "`urldiff worker new java` writes a worker to start from.",
            "java -cp . UrlWorker",
            "java-uri",
        ),
        None => {
            worker("A worker is a program that speaks urldiff's protocol of lines.", "./worker", "whatwg")
        }
        Some(Language::Rust) => {
            let adapter = ADAPTER.0;
            let parser = format!(
                "## First call your crate in {adapter}.\n# parsers = [\"{crate_name}\"]\n# [crates.{crate_name}]\n# adapter = \"{adapter}\"\n"
            );
            (parser, crate_name.to_owned(), "url")
        }
    };
    let fetcher = match language {
        Some(Language::Python | Language::Node) => format!(
            "\n## A function that checks a URL and fetches it. It runs on a network in memory, with redirects and DNS rebinding.\n# [[audit]]\n# fetch = \"{}\"\n",
            check.replace("is_allowed", "fetch_preview")
        ),
        _ => String::new(),
    };
    let template = include_str!("../../../../workers/templates/urldiff.toml");
    template
        .replace("# PARSER\n", &parser)
        .replace("CHECK", &check)
        .replace("CLIENT", client)
        .replace("# FETCHER\n", &fetcher)
}

/// The steps of the workflow that install what the project's code needs.
fn setup(language: Option<Language>) -> String {
    let action = |name: &str, key: &str, value: &str| {
        format!("      - uses: {name}\n        with:\n          {key}: {value}\n")
    };
    let run = |file: &str, command: &str| {
        if has(file) { format!("      - run: {command}\n") } else { String::new() }
    };
    match language {
        Some(Language::Python) => {
            action("actions/setup-python@v6", "python-version", "\"3.x\"")
                + &run("requirements.txt", "pip install -r requirements.txt")
                + &run(if has("setup.py") { "setup.py" } else { "pyproject.toml" }, "pip install .")
        }
        Some(Language::Node) => {
            action("actions/setup-node@v6", "node-version", "lts/*")
                + &run("package.json", if has("package-lock.json") { "npm ci" } else { "npm install" })
        }
        Some(Language::Php) => run("composer.json", "composer install"),
        Some(Language::Ruby) => {
            action("ruby/setup-ruby@v1", "ruby-version", "ruby") + &run("Gemfile", "bundle install")
        }
        Some(Language::Go) => {
            action("actions/setup-go@v6", "go-version", "stable")
                + "      - run: go build -o urlworker urlworker.go\n"
        }
        Some(Language::Java) => "      - run: javac UrlWorker.java\n".to_owned(),
        Some(Language::Rust) => String::new(),
        None => "      # Build your worker here.\n".to_owned(),
    }
}
