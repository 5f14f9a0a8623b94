//! `init` and `check`, as a team uses them in a project of its own.

use crate::support::{Run, Sandbox};

fn check(sandbox: &Sandbox) -> Run {
    sandbox.run(&["check", "--time", "1h", "--runs", "6000", "--seed", "1", "--jobs", "1"])
}

/// Takes the `# ` off the example that starts with this line, as the file says to.
fn use_example(sandbox: &Sandbox, first: &str) {
    let text = sandbox.read("urldiff.toml");
    let (before, rest) = text.split_at(text.find(&format!("# {first}")).unwrap());
    let (example, after) = rest.split_once("\n\n").unwrap();
    let lines: Vec<&str> = example.lines().map(|line| line.strip_prefix("# ").unwrap()).collect();
    sandbox.write("urldiff.toml", format!("{before}{}\n\n{after}", lines.join("\n")));
}

fn goes_from_red_to_green(sandbox: &Sandbox, file: &str, [flawed, fixed]: [&str; 2], fault: &str) {
    sandbox.write(file, flawed);
    check(sandbox).exits(1).says(fault).says("The check failed.");
    assert!(sandbox.read("urldiff/corpus/work/report.html").contains(fault));
    sandbox.write(file, fixed);
    check(sandbox).exits(0).says("The check passed.");
    sandbox.write(file, flawed);
    check(sandbox).exits(1);
}

#[test]
fn a_python_project_goes_from_init_to_red_to_green() {
    let sandbox = Sandbox::new();
    sandbox.write("requirements.txt", "");
    sandbox.run(&["init"]).exits(0).says("a Python project");
    assert!(sandbox.read(".github/workflows/urldiff.yml").contains("pip install -r requirements.txt"));
    check(&sandbox).exits(2).says("there is nothing to check");
    use_example(&sandbox, "[[audit]]");
    let versions = [
        "def is_allowed(url):\n    return url.startswith('https://a.example')\n",
        "def is_allowed(url):\n    return url.startswith('https://a.example/')\n",
    ];
    goes_from_red_to_green(&sandbox, "urls.py", versions, "audit.host-allowlist");
}

#[test]
#[ignore = "needs Node"]
fn a_node_project_goes_from_init_to_red_to_green() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", "{}");
    sandbox.run(&["init"]).exits(0).says("a Node project");
    use_example(&sandbox, "[[audit]]");
    let versions = [
        "exports.is_allowed = (url) => url.startsWith('https://a.example');",
        "exports.is_allowed = (url) => url.startsWith('https://a.example/');",
    ];
    goes_from_red_to_green(&sandbox, "urls.js", versions, "audit.host-allowlist");
}

#[test]
#[ignore = "builds a crate with dependencies from the registry"]
fn a_rust_crate_goes_from_init_to_red_to_green() {
    let sandbox = Sandbox::new();
    sandbox.write("Cargo.toml", "[package]\nname = \"schemes\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[dependencies]\nfluent-uri = \"0.4\"\n");
    sandbox.run(&["init"]).exits(0).says("a Rust project");
    use_example(&sandbox, "parsers");
    let adapter =
        sandbox.read("urldiff_adapter.rs").replace("text.split_once(\"://\")", "schemes::scheme(text)");
    sandbox.write(
        "urldiff_adapter.rs",
        adapter
            .replace("Some((scheme, _))", "Some(scheme)")
            .replace("Scheme, Some(scheme)", "Scheme, scheme"),
    );
    let fixed = "pub fn scheme(text: &str) -> Option<Option<&str>> {\n    Some(fluent_uri::UriRef::parse(text).ok()?.scheme().map(|it| it.as_str()))\n}\n";
    let flawed = fixed.replace("it.as_str()", "it.as_str().split('+').next().unwrap()");
    goes_from_red_to_green(&sandbox, "src/lib.rs", [&flawed, fixed], "parse.scheme.schemes");
}

#[test]
#[cfg(target_os = "linux")]
fn a_slow_check_is_found_from_its_example_and_can_be_accepted() {
    let sandbox = Sandbox::new();
    let audit = "[[audit]]\ncheck = \"python:urls.py:allows\"\nuse = \"url\"\nexample = [\"https://a.example/api/x\"]\n";
    sandbox.write("urldiff.toml", format!("parsers = []\n{audit}"));
    sandbox.write("urls.py", "import re\ndef allows(url):\n    return url.startswith('https://a.example/api/') and not re.search('x+y', url)\n");
    check(&sandbox).exits(1).says("slow-in-path");
    sandbox.run(&["accept", "--all", "--reason", "known"]).exits(0).says("Accepted 1 finding");
    check(&sandbox).exits(0);
}

#[test]
fn a_parser_that_lacks_the_searched_operations_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "urldiff.toml",
        "[functions.mine]\ncall = \"python:url_parser.py:parse\"\n[fuzz]\nop = [\"percent\"]\n",
    );
    sandbox.run(&["worker", "new", "python"]).exits(0);
    check(&sandbox).exits(3).says("mine has none of the operations");
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("urldiff.toml", "dir = \"mine\"\n");
    sandbox.run(&["init"]).exits(0).says("urldiff.toml is there already");
    let before = sandbox.all_files();
    sandbox.run(&["init"]).exits(2);
    assert_eq!((sandbox.read("urldiff.toml").as_str(), sandbox.all_files()), ("dir = \"mine\"\n", before));
}

#[test]
fn a_wrong_key_is_named_with_its_line_before_anything_runs() {
    let start = "[[audit]]\ncheck = \"url\"\nuse = \"url\"\n\n[[audit]]\ncheck = \"url\"\n";
    for (line, message) in [
        ("alow = [\"a.example\"]", "line 7: an [[audit]] has no key `alow`"),
        ("policy = \"hosts\"", "line 7: invalid value 'hosts'"),
        ("exact = \"yes\"", "line 7: `exact` takes true or false"),
        ("allow = []", "line 7: `allow` takes at least one value"),
        ("fetch = \"python:a.py:f\"", "line 5"),
        ("[fuzz]\ntime = \"soon\"", "line 8: time"),
        ("[fuz]", "line 7"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("urldiff.toml", format!("{start}{line}\n"));
        assert_eq!(sandbox.run(&["check"]).exits(2).says(message).out, "");
    }
}

#[test]
fn a_step_that_fails_is_no_pass_and_the_others_still_run() {
    let sandbox = Sandbox::new();
    let audit = |check: &str| format!("[[audit]]\ncheck = \"{check}\"\nuse = \"url\"\n");
    sandbox.write("urldiff.toml", audit("python:gone.py:check") + &audit("python-urllib"));
    check(&sandbox).exits(3).says("there is no file gone.py").says("backslash").says("could not be done");
}

#[test]
fn a_changed_answer_and_an_accepted_bypass_count_as_in_their_own_commands() {
    let sandbox = Sandbox::new();
    let audit = "[[audit]]\ncheck = \"python-urllib\"\nuse = \"url\"\nallow = [\"b.example\"]\n";
    sandbox.write("urldiff.toml", format!("[functions.mine]\ncall = \"python:urls.py:parse\"\n{audit}"));
    let parser = "import re\ndef parse(text):\n    if re.fullmatch('https?://[a-z]+/', text):\n        return {'scheme': text.split(':')[0]}\n";
    sandbox.write("urls.py", parser);
    check(&sandbox).exits(1);
    sandbox.run(&["accept", "--all", "--reason", "known"]).exits(0);
    assert_eq!(
        std::fs::read_dir(sandbox.path("reports/answers")).unwrap().count(),
        2,
        "mine, and .gitattributes"
    );
    sandbox.write("urls.py", parser.replace("https?", "https"));
    check(&sandbox).exits(1).says("parse.acceptance.mine.changed");
}
