//! Runs a urldiff binary in a folder of its own.
#![allow(dead_code)]

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Sandbox {
    folder: tempfile::TempDir,
    program: PathBuf,
    /// The arguments before urldiff's own.
    before: Vec<&'static str>,
    pub environment: Vec<(&'static str, &'static str)>,
}

pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self::running(env!("CARGO_BIN_EXE_urldiff").into())
    }

    pub fn running(program: PathBuf) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), program, before: Vec::new(), environment: Vec::new() }
    }

    /// Its commands run in a network namespace that has only loopback, and with a `wrapper`, such as strace.
    pub fn without_network(wrapper: &[&'static str]) -> Self {
        let before = [&["--map-root-user", "--net"], wrapper, &[env!("CARGO_BIN_EXE_urldiff")]].concat();
        Self { before, ..Self::running("unshare".into()) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(&self.before)
            .args(arguments)
            .current_dir(&self.folder)
            .env("URLDIFF_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
            .envs(self.environment.iter().copied())
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Run {
        self.feed(arguments, b"")
    }

    pub fn feed(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).unwrap();
        file.rewind().unwrap();
        let output = self.command(arguments).stdin(file).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked at"), "{err}");
        Run { status: output.status.code().unwrap(), out, err }
    }

    /// Catalogs these inputs, as if a fuzz target had kept them.
    pub fn triage(&self, op: &str, inputs: &[&str]) -> Run {
        for (index, input) in inputs.iter().enumerate() {
            self.write(&format!("corpus/work/spool/test/{op}-{index}"), input);
        }
        self.run(&["triage"])
    }

    /// A seeded audit of so many inputs, in JSON.
    pub fn audit(&self, check: &str, used: &str, policy: &str, runs: usize, options: &[&str]) -> Run {
        let fixed = ["audit", "--json", "--seed", "1", "--time", "1h", "--runs", &runs.to_string()];
        self.run(&[&fixed[..], &["--check", check, "--use", used, "--policy", policy], options].concat())
    }

    pub fn findings(&self) -> BTreeMap<String, Value> {
        let lines = self.run(&["list", "--json"]).lines();
        lines.into_iter().map(|finding| (finding["id"].as_str().unwrap().to_owned(), finding)).collect()
    }

    pub fn all_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(root: &Path, path: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for entry in std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
                if entry.is_dir() {
                    walk(root, &entry, files);
                } else {
                    files.insert(entry.strip_prefix(root).unwrap().into(), std::fs::read(&entry).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(self.folder.path(), self.folder.path(), &mut files);
        files
    }

    /// Every file that git would see.
    pub fn tracked_files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = self.all_files();
        files.retain(|path, _| !path.ancestors().any(|folder| folder.ends_with("corpus/work")));
        files
    }
}

impl Run {
    pub fn lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no {text:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}

/// The command for a script of this repository, given with its arguments.
pub fn python_worker(script: &str) -> String {
    format!("python3 '{}'/{script}", env!("CARGO_MANIFEST_DIR"))
}

/// The command for Python's `urlsplit` with these edits, which spaces separate.
pub fn edited(edits: &str) -> String {
    python_worker(&format!("tests/workers/edited.py {edits}"))
}

pub fn causes(findings: &[Value]) -> Vec<&str> {
    findings.iter().map(|finding| finding["cause"].as_str().unwrap_or("unexplained")).collect()
}

/// Waits a while for processes to go. One that nobody has reaped yet has gone.
pub fn have_ended(pids: &[String]) -> bool {
    (0..500).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        !pids.iter().any(|pid| is_running(pid))
    })
}

pub fn is_running(pid: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|status| !status.contains(") Z "))
}

pub fn ids(comparison: &Value) -> Vec<&str> {
    comparison["findings"].as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap()).collect()
}
