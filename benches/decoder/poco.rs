//! `Poco::URI` as an entrant. It times itself, in a process of its own.

use std::path::PathBuf;
use std::process::Command;

pub struct Poco(PathBuf);

impl Poco {
    pub fn build() -> Option<Self> {
        let program = PathBuf::from(concat!(env!("CARGO_TARGET_TMPDIR"), "/poco-bench"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/decoder/poco.cpp");
        let built =
            Command::new("c++").args(["-O2", source, "-lPocoFoundation", "-o"]).arg(&program).output();
        let is_built = built.is_ok_and(|output| output.status.success());
        if !is_built {
            eprintln!("Poco is left out: it needs a C++ compiler and libpoco-dev.");
        }
        is_built.then_some(Self(program))
    }

    pub fn round(&self, job: &str, input: &str, answer: &str) -> f64 {
        let output = Command::new(&self.0).args([job, input, answer]).output().expect("it was built");
        assert!(output.status.success(), "Poco gives another answer");
        String::from_utf8_lossy(&output.stdout).trim().parse().expect("it prints a time")
    }
}
