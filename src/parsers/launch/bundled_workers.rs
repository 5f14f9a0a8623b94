//! The workers whose sources the binary carries.

use super::Runtime::{self, Cxx, Go, Java, Node, Php, Python, Ruby};
use crate::model::Standard::{self, Whatwg};

pub(crate) struct Bundled {
    pub name: &'static str,
    pub runtime: Runtime,
    pub duty: Duty,
    /// Known without starting it.
    pub standard: Standard,
    /// The first is the one that is run or compiled.
    pub(super) sources: &'static [(&'static str, &'static str)],
    /// An argument of the script, or the libraries to link.
    pub(super) words: &'static [&'static str],
    pub(super) needs: Needs,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Duty {
    Parser,
    /// It runs where no socket can be opened.
    Client,
    Router,
}

/// What it needs beside its runtime.
pub(super) enum Needs {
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
const PYTHON_ROUTERS: &[(&str, &str)] =
    sources!("urldiff_routers.py", "urldiff_protocol.py", "urldiff_trace.py");
const EXPRESS: &[(&str, &str)] = sources!("express.cjs", "packages.cjs", "protocol.cjs", "trace.cjs");

/// A parser of RFC 3986, unless its row says otherwise.
const fn worker(
    name: &'static str,
    runtime: Runtime,
    sources: &'static [(&'static str, &'static str)],
    words: &'static [&'static str],
    needs: Needs,
) -> Bundled {
    Bundled { name, runtime, duty: Duty::Parser, standard: Standard::Rfc3986, sources, words, needs }
}

pub(crate) static ALL: &[Bundled] = &[
    worker("python-urllib", Python, PYTHON, &["urllib"], Needs::Nothing),
    worker("python-urllib3", Python, PYTHON, &["urllib3"], Needs::Pip("urllib3")),
    worker("python-yarl", Python, PYTHON, &["yarl"], Needs::Pip("yarl")),
    worker("python-rfc3986", Python, PYTHON, &["rfc3986"], Needs::Pip("rfc3986")),
    worker("node-url", Node, NODE, &["url"], Needs::Nothing).following(Whatwg),
    worker("node-legacy", Node, NODE, &["legacy"], Needs::Nothing),
    worker("node-qs", Node, NODE, &["qs"], Needs::Npm("qs")),
    worker("go", Go, sources!("neturl.go", "protocol.go"), &[], Needs::Nothing),
    worker("java-uri", Java, JAVA, &["uri"], Needs::Nothing),
    worker("java-url", Java, JAVA, &["url"], Needs::Nothing),
    worker("php", Php, sources!("parse_url.php", "serve.php"), &[], Needs::Nothing),
    worker("php-rfc3986", Php, sources!("uri.php", "serve.php"), &["rfc3986"], Needs::Php85),
    worker("php-whatwg", Php, sources!("uri.php", "serve.php"), &["whatwg"], Needs::Php85).following(Whatwg),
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
    worker("python-requests", Python, PYTHON_CLIENTS, &["requests"], Needs::Pip("requests")).client(),
    worker("python-urlopen", Python, PYTHON_CLIENTS, &["urlopen"], Needs::Nothing).client(),
    worker("python-httpx", Python, PYTHON_CLIENTS, &["httpx"], Needs::Pip("httpx")).client(),
    worker("python-aiohttp", Python, PYTHON_CLIENTS, &["aiohttp"], Needs::Pip("aiohttp")).client(),
    worker("node-fetch", Node, NODE_CLIENTS, &["fetch"], Needs::Nothing).client().following(Whatwg),
    worker("node-http", Node, NODE_CLIENTS, &["http"], Needs::Nothing).client(),
    worker("node-axios", Node, NODE_CLIENTS, &["axios"], Needs::Npm("axios")).client().following(Whatwg),
    worker("go-http", Go, sources!("nethttp.go", "protocol.go"), &[], Needs::Nothing).client(),
    worker("express", Node, EXPRESS, &[], Needs::Npm("express")).router(),
    worker("flask", Python, PYTHON_ROUTERS, &["flask"], Needs::Pip("flask")).router(),
    worker("starlette", Python, PYTHON_ROUTERS, &["starlette"], Needs::Pip("starlette")).router(),
    worker("go-mux", Go, sources!("servemux.go", "protocol.go"), &[], Needs::Nothing).router(),
    worker("tomcat", Java, sources!("TomcatRoutes.java", "Protocol.java"), &[], Needs::Tomcat).router(),
];

pub(crate) fn named(name: &str) -> Option<&'static Bundled> {
    ALL.iter().find(|bundled| bundled.name == name)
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
    const fn following(self, standard: Standard) -> Self {
        Self { standard, ..self }
    }

    /// Its reading is the host and the port that it would dial.
    const fn client(self) -> Self {
        Self { duty: Duty::Client, ..self }
    }

    /// Its reading is the route that a request takes. Its command still lacks the protected path.
    const fn router(self) -> Self {
        Self { duty: Duty::Router, standard: Standard::RequestTarget, ..self }
    }

    /// The package of PyPI or npm that it calls.
    pub(super) fn package(&self) -> Option<&'static str> {
        match self.needs {
            Needs::Pip(package) | Needs::Npm(package) => Some(package),
            _ => None,
        }
    }
}
