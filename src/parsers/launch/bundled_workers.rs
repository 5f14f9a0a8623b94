//! The workers whose sources the binary carries.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Runtime::{self, Cxx, Go, Java, Node, Php, Python, Ruby};
use super::build_tool::{self, Announce};
use super::no_sockets::{self, Refusal};
use super::{Runtimes, cache};
use crate::model::Standard;

pub(crate) struct Bundled {
    pub name: &'static str,
    pub runtime: Runtime,
    /// The first is the one that is run or compiled.
    sources: &'static [(&'static str, &'static str)],
    /// An argument of the script, or the libraries to link.
    words: &'static [&'static str],
    needs: Needs,
}

/// What it needs beside its runtime.
enum Needs {
    Nothing,
    Pip(&'static str),
    Npm(&'static str),
    Debian(&'static str),
    /// The jars in `CATALINA_HOME`, or Debian's.
    Tomcat,
    Php85,
}

macro_rules! sources {
    ($($file:literal),+) => {
        &[$(($file, include_str!(concat!("../../../workers/", $file)))),+]
    };
}

const PYTHON: &[(&str, &str)] = sources!("python.py", "urldiff_protocol.py", "urldiff_trace.py");
const NODE: &[(&str, &str)] = sources!("node.cjs", "packages.cjs", "protocol.cjs", "trace.cjs");
const JAVA: &[(&str, &str)] = sources!("Worker.java", "Protocol.java");

const fn worker(
    name: &'static str,
    runtime: Runtime,
    sources: &'static [(&'static str, &'static str)],
    words: &'static [&'static str],
    needs: Needs,
) -> Bundled {
    Bundled { name, runtime, sources, words, needs }
}

pub(crate) static ALL: &[Bundled] = &[
    worker("python-urllib", Python, PYTHON, &["urllib"], Needs::Nothing),
    worker("python-urllib3", Python, PYTHON, &["urllib3"], Needs::Pip("urllib3")),
    worker("python-yarl", Python, PYTHON, &["yarl"], Needs::Pip("yarl")),
    worker("python-rfc3986", Python, PYTHON, &["rfc3986"], Needs::Pip("rfc3986")),
    worker("node-url", Node, NODE, &["url"], Needs::Nothing),
    worker("node-legacy", Node, NODE, &["legacy"], Needs::Nothing),
    worker("node-qs", Node, NODE, &["qs"], Needs::Npm("qs")),
    worker("go", Go, sources!("neturl.go", "protocol.go"), &[], Needs::Nothing),
    worker("java-uri", Java, JAVA, &["uri"], Needs::Nothing),
    worker("java-url", Java, JAVA, &["url"], Needs::Nothing),
    worker("php", Php, sources!("parse_url.php", "serve.php"), &[], Needs::Nothing),
    worker("php-rfc3986", Php, sources!("uri.php", "serve.php"), &["rfc3986"], Needs::Php85),
    worker("php-whatwg", Php, sources!("uri.php", "serve.php"), &["whatwg"], Needs::Php85),
    worker("ruby", Ruby, sources!("ruby.rb"), &[], Needs::Nothing),
    worker(
        "curl",
        Cxx,
        sources!("curl.cpp", "serve.hpp"),
        &["-lcurl"],
        Needs::Debian("libcurl4-openssl-dev"),
    ),
    worker(
        "poco",
        Cxx,
        sources!("poco.cpp", "serve.hpp"),
        &["-lPocoFoundation"],
        Needs::Debian("libpoco-dev"),
    ),
];

const PYTHON_CLIENTS: &[(&str, &str)] = sources!(
    "urldiff_clients.py",
    "urldiff_network.py",
    "urldiff_offline.py",
    "urldiff_plain_tls.py",
    "urldiff_protocol.py",
    "urldiff_trace.py"
);
const NODE_CLIENTS: &[(&str, &str)] =
    sources!("clients.cjs", "network.cjs", "offline.cjs", "packages.cjs", "protocol.cjs", "trace.cjs");

/// Their reading is the host and the port that they would dial.
pub(crate) static CLIENTS: &[Bundled] = &[
    worker("python-requests", Python, PYTHON_CLIENTS, &["requests"], Needs::Pip("requests")),
    worker("python-urlopen", Python, PYTHON_CLIENTS, &["urlopen"], Needs::Nothing),
    worker("python-httpx", Python, PYTHON_CLIENTS, &["httpx"], Needs::Pip("httpx")),
    worker("python-aiohttp", Python, PYTHON_CLIENTS, &["aiohttp"], Needs::Pip("aiohttp")),
    worker("node-fetch", Node, NODE_CLIENTS, &["fetch"], Needs::Nothing),
    worker("node-http", Node, NODE_CLIENTS, &["http"], Needs::Nothing),
    worker("node-axios", Node, NODE_CLIENTS, &["axios"], Needs::Npm("axios")),
    worker("go-http", Go, sources!("nethttp.go", "protocol.go"), &[], Needs::Nothing),
];

const PYTHON_ROUTERS: &[(&str, &str)] =
    sources!("urldiff_routers.py", "urldiff_protocol.py", "urldiff_trace.py");
const EXPRESS: &[(&str, &str)] = sources!("express.cjs", "packages.cjs", "protocol.cjs", "trace.cjs");

/// Their reading is the route that a request takes. Their commands still lack the protected path.
pub(crate) static ROUTERS: &[Bundled] = &[
    worker("express", Node, EXPRESS, &[], Needs::Npm("express")),
    worker("flask", Python, PYTHON_ROUTERS, &["flask"], Needs::Pip("flask")),
    worker("starlette", Python, PYTHON_ROUTERS, &["starlette"], Needs::Pip("starlette")),
    worker("go-mux", Go, sources!("servemux.go", "protocol.go"), &[], Needs::Nothing),
    worker("tomcat", Java, sources!("TomcatRoutes.java", "Protocol.java"), &[], Needs::Tomcat),
];

pub(crate) fn named(name: &str) -> Option<&'static Bundled> {
    ALL.iter().chain(CLIENTS).chain(ROUTERS).find(|bundled| bundled.name == name)
}

/// Its command still lacks the arguments that name the function.
pub(super) const fn for_functions(runtime: Runtime) -> Bundled {
    let sources: &[_] = match runtime {
        Node => {
            sources!("function.cjs", "fetcher.cjs", "network.cjs", "offline.cjs", "protocol.cjs", "trace.cjs")
        }
        Php => sources!("function.php"),
        Ruby => sources!("function.rb"),
        _ => sources!(
            "urldiff_function.py",
            "urldiff_fetcher.py",
            "urldiff_network.py",
            "urldiff_offline.py",
            "urldiff_plain_tls.py",
            "urldiff_protocol.py",
            "urldiff_trace.py"
        ),
    };
    worker("function", runtime, sources, &[], Needs::Nothing)
}

impl Bundled {
    /// Known without starting it.
    pub(crate) fn standard(&self) -> Standard {
        match self.name {
            "node-url" | "php-whatwg" | "node-fetch" | "node-axios" => Standard::Whatwg,
            _ if self.is_among(ROUTERS) => Standard::RequestTarget,
            _ => Standard::Rfc3986,
        }
    }

    /// The package of PyPI or npm that it calls.
    pub(super) fn package(&self) -> Option<&'static str> {
        match self.needs {
            Needs::Pip(package) | Needs::Npm(package) => Some(package),
            _ => None,
        }
    }

    pub(crate) fn is_among(&self, workers: &[Self]) -> bool {
        workers.iter().any(|worker| worker.name == self.name)
    }

    /// Puts it in the cache, and builds it there if it needs a compiler.
    pub(crate) fn command(&self, runtimes: &Runtimes, announce: Announce<'_>) -> Result<Vec<OsString>> {
        let command = self.unguarded_command(runtimes, announce)?;
        if self.is_among(CLIENTS) { no_sockets::wrapped(command, Refusal::Error) } else { Ok(command) }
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

    fn version(&self, program: &Path) -> Result<[String; 2]> {
        build_tool::run(Command::new(program).arg(match self.runtime {
            Go => "version",
            Java => "-version",
            _ => "--version",
        }))
    }

    /// Whether it needs nothing that this machine may lack, so that it ought to start.
    pub(crate) fn has_all_it_needs(&self, runtimes: &Runtimes) -> bool {
        let program = self.runtime.program(runtimes);
        let needed = if self.runtime == Java { program.with_file_name("javac") } else { program };
        matches!(self.needs, Needs::Nothing) && self.version(&needed).is_ok()
    }

    /// What it needs, and the command that installs that. System packages go by Debian's names.
    pub(crate) fn requirement(&self, runtimes: &Runtimes) -> (String, String) {
        let program = self.runtime.program(runtimes);
        let apt = |packages: &str| format!("apt-get install {packages}");
        let runtime = match self.runtime {
            Python => "python3",
            Node => "nodejs",
            Go => "golang-go",
            Java => "default-jdk-headless",
            Php => "php-cli",
            Ruby => "ruby",
            Cxx => "g++",
        };
        match (&self.needs, self.version(&program).is_ok()) {
            (_, false) if runtimes.contains_key(&self.runtime) => {
                (format!("a program at {}", program.display()), format!("--runtime {}=PATH", self.runtime))
            }
            (Needs::Pip(package), true) => {
                let python = program.to_string_lossy();
                let python = shlex::try_quote(&python).unwrap_or_default();
                (format!("the Python package {package}"), format!("{python} -m pip install {package}"))
            }
            (Needs::Npm(package), true) => {
                (format!("{package} in node_modules"), format!("npm install {package}"))
            }
            (Needs::Php85, _) => {
                ("PHP 8.5 or later".to_owned(), "micromamba install -c conda-forge 'php>=8.5'".to_owned())
            }
            (Needs::Tomcat, _) => (
                "javac, and Tomcat in CATALINA_HOME or from Debian".to_owned(),
                apt(&format!("{runtime} libtomcat10-embed-java libtomcat10-java")),
            ),
            (Needs::Debian(package), true) => ((*package).to_owned(), apt(package)),
            (Needs::Debian(package), false) => {
                (format!("{} and {package}", program.display()), apt(&format!("{runtime} {package}")))
            }
            (_, true) if self.runtime == Java => ("javac".to_owned(), apt(runtime)),
            _ => (program.display().to_string(), apt(runtime)),
        }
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
