//! What a bundled worker needs on this machine, and how to install that.

use super::Runtime::{Cxx, Go, Java, Node, Php, Python, Ruby};
use super::Runtimes;
use super::bundled_workers::{Bundled, Needs};

impl Bundled {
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
