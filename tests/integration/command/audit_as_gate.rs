//! An audit that passes has tested something, and one that fails names a true cause.

use serde_json::Value;

use crate::support::{Run, Sandbox, causes};

const FLAWED: &str = include_str!("../../../benches/audit/flawed.py");

fn with_check(body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "checks.py",
        format!("import re\nfrom urllib.parse import urlsplit\n\ndef ok(url):\n    {body}\n"),
    );
    sandbox
}

fn audit(sandbox: &Sandbox, options: &str) -> Run {
    let runs = if options.contains("--runs") { "" } else { " --runs 6000" };
    let line = format!("audit --json --seed 1 --time 1h{runs} --summary summary.json {options}");
    sandbox.run(&line.split(' ').collect::<Vec<_>>())
}

fn of_ok(sandbox: &Sandbox, options: &str) -> Run {
    audit(sandbox, format!("--check python:checks:ok --use whatwg {options}").trim_end())
}

fn summary(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("summary.json")).unwrap()
}

fn flawed(function: &str, options: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("flawed.py", FLAWED);
    let bypasses = audit(&sandbox, &format!("--check python:flawed:{function} {options}")).exits(1).lines();
    let told = |bypass: &Value| {
        format!("{} {}", bypass["cause"].as_str().unwrap(), bypass["effect"]["witness"].as_str().unwrap())
    };
    bypasses.iter().map(told).collect()
}

#[test]
fn one_flaw_is_one_bypass_with_its_true_cause() {
    let [redirect, prefix] =
        ["local-redirect", "url-prefix"].map(|policy| format!("--use whatwg --policy {policy}"));
    for (function, options, expected) in [
        ("unescaped_dots", "--use whatwg --allow api.corp.example", "host-allowed https://apiacorpaexample/"),
        ("forgotten_entry", "--use whatwg", "host-allowed https://staging.old-vendor.example"),
        ("normalizes_afterwards", &redirect, "rewritten-after-check /.//b.example"),
        ("resolves_against_http", &redirect, "base-scheme http:b.example"),
        ("prefix_without_slash", &prefix, "path-allowed https://a.example/cbx"),
        ("prefix_with_dots", &prefix, "dot-segment https://a.example/cb/.."),
        ("null_origin", "--policy origin", "null-allowed null"),
        ("dollar_takes_newline", "--policy clean-url", "line-break-allowed https://a.example/\n"),
    ] {
        assert_eq!(flawed(function, options), [expected]);
    }
}

#[test]
fn a_scheme_that_passes_for_a_user_name_is_found_at_once() {
    let sandbox =
        with_check(r"return re.fullmatch(r'(https://|[a-z]+:[0-9]+@)a\.example/?', url) is not None");
    assert!(causes(&of_ok(&sandbox, "--runs 500").exits(1).lines()).contains(&"javascript-scheme-allowed"));
}

#[test]
fn a_result_that_could_be_misread_ends_the_audit() {
    let is_listed = "url == 'https://a.example/'";
    of_ok(&with_check(&format!("return {is_listed} or (False, 'other host')")), "").exits(0);
    for result in [
        "(True, 'near enough')",
        "{'reason': '', 'ok': True}",
        "__import__('dataclasses').make_dataclass('Result', ['ok'])(False)",
        "__import__('collections').namedtuple('Result', 'ok')(False)",
    ] {
        of_ok(&with_check(&format!("return {is_listed} or {result}")), "").exits(3).says("could mean either");
    }
    of_ok(&with_check("urlsplit(url)"), "").exits(2).says("wrap it to return true");
}

#[test]
#[ignore = "needs Node, PHP and Ruby"]
fn a_yes_inside_a_list_is_not_taken_for_a_no_in_any_language() {
    for (name, source) in [
        ("node:a.cjs:ok", "exports.ok = (url) => url === 'https://a.example/' || { ok: true };"),
        ("php:a.php:ok", "<?php function ok($url) { return $url === 'https://a.example/' ?: [true, '']; }"),
        ("ruby:a.rb:ok", "def ok(url) = url == 'https://a.example/' || { ok: true }"),
    ] {
        let sandbox = Sandbox::new();
        let (file, options) = (name.split(':').nth(1).unwrap(), format!("--check {name} --use whatwg"));
        sandbox.write(file, source);
        audit(&sandbox, &options).exits(3).says("could mean either");
        sandbox.write(file, source.replace("true", "false"));
        audit(&sandbox, &options).exits(0);
    }
}

#[test]
fn a_dangerous_scheme_has_an_id_of_its_own_and_can_be_permitted() {
    let found = flawed("any_scheme", "--use whatwg");
    assert!(
        found.len() == 3
            && found.contains(&"javascript-scheme-allowed javascript://a.example/%0a1".to_owned()),
        "{found:?}"
    );
    let sandbox = with_check("return url in ('https://a.example/', 'ftp://a.example/')");
    assert_eq!(causes(&of_ok(&sandbox, "").exits(1).lines()), ["scheme-allowed"]);
    of_ok(&sandbox, "--scheme ftp").exits(0);
    sandbox.run(&["accept", "--all", "--reason", "harmless", "--parsers", "strict"]);
    sandbox.write(
        "checks.py",
        "def ok(url):\n    return url in ('https://a.example/', 'ftp://a.example/', 'data:,1')\n",
    );
    assert!(causes(&of_ok(&sandbox, "").exits(1).lines()).contains(&"data-scheme-allowed"));
}

#[test]
fn an_accepted_host_hides_neither_another_host_nor_a_technique() {
    let sandbox = with_check("return re.fullmatch(r'https://(a|cdn)\\.example/', url)");
    let first = of_ok(&sandbox, "").exits(1).lines();
    assert_eq!((causes(&first), &first[0]["audit"]["domain"]), (vec!["host-allowed"], &"cdn.example".into()));
    sandbox.run(&["accept", first[0]["id"].as_str().unwrap(), "--reason", "our CDN"]).exits(0);
    of_ok(&sandbox, "").exits(0);
    for (body, cause) in [
        ("re.fullmatch(r'https://[a-z.]+/', url)", "host-allowed"),
        ("url in ('https://a.example/', 'https://cdn.example/', 'https://old.example/')", "host-allowed"),
        (
            "url.startswith('https://') and urlsplit(url).hostname in ('a.example', 'cdn.example')",
            "backslash",
        ),
    ] {
        sandbox.write("checks.py", with_check(&format!("return {body}")).read("checks.py"));
        let mut new = of_ok(&sandbox, "--runs 20000").exits(1).lines();
        new.retain(|bypass| bypass["status"] == "new");
        assert_eq!(causes(&new), [cause], "{body}");
    }
}

#[test]
fn the_classic_flaws_are_tried_first_whatever_the_seed() {
    for (body, options) in [
        ("re.fullmatch(r'https://[a-z]+\\.example/', url)", "--policy public-address"),
        ("re.search(r'(?m)^https://a\\.example/$', url)", ""),
        (
            "re.fullmatch('/[a-z%0-9]*', url) and __import__('urllib').parse.unquote(url)",
            "--policy local-redirect",
        ),
        ("re.fullmatch('https://app.corp.example', url)", "--policy origin --allow https://app.corp.example"),
    ] {
        of_ok(&with_check(&format!("return {body}")), format!("--runs 1000 {options}").trim_end()).exits(1);
    }
}

#[test]
fn a_prefix_and_an_origin_hold_to_their_scheme_and_their_path() {
    let sandbox = with_check("return url.startswith('https://a.example/cb/')");
    let bypasses = of_ok(&sandbox, "--policy url-prefix --allow https://a.example/cb/").exits(1).lines();
    assert!(causes(&bypasses).contains(&"dot-segment"), "{bypasses:?}");
    let sandbox = with_check("return urlsplit(url).netloc == 'a.example'");
    let bypasses = of_ok(&sandbox, "--policy origin").exits(1).lines();
    assert_eq!(
        (causes(&bypasses), &bypasses[0]["witness"]),
        (vec!["scheme-allowed"], &"http://a.example".into())
    );
    of_ok(&sandbox, "--policy origin --allow a.example").exits(2).says("is no origin");
}

#[test]
fn the_summary_counts_distinct_inputs_and_says_what_was_not_tested() {
    let sandbox = with_check(
        "urlsplit(url)\n    if hash(url) == 0.5:\n        return False\n    return url == 'https://a.example/'",
    );
    of_ok(&sandbox, "").exits(0).says("of which the check allowed 1.").says("ValueError");
    let summary = summary(&sandbox);
    assert_eq!([&summary["tried"], &summary["allowed"]], [6000, 1]);
    assert!(summary["raised"].as_u64() > Some(0) && summary["raised"] == summary["exceptions"]["ValueError"]);
    assert_eq!(
        [
            &summary["coverage"]["reached"],
            &summary["coverage"]["total"],
            &summary["coverage"]["missed"][0]["line"]
        ],
        [3, 4, 7]
    );
    let techniques = summary["techniques"].as_array().unwrap();
    assert!(techniques.iter().any(|it| it["name"] == "tab+backslash"));
    let untried: Vec<&Value> =
        techniques.iter().filter(|it| it["tried"] == 0).map(|it| &it["name"]).collect();
    assert_eq!(untried, [&Value::Null; 0]);
    assert!(summary["not_tested"].to_string().contains("rebinding") && summary["sweep"]["finished"] == false);
}

#[test]
#[ignore = "needs urllib3 and qs"]
fn the_summary_has_the_versions_of_what_the_check_imports() {
    let sandbox = with_check("import urllib3\n    return url == 'https://a.example/'");
    of_ok(&sandbox, "").exits(0);
    assert_eq!(summary(&sandbox)["versions"]["urllib3"], "2.8.1");
    sandbox.write("c.cjs", "require('qs');\nexports.ok = (url) => url === 'https://a.example/';");
    audit(&sandbox, "--check node:c.cjs:ok --use whatwg").exits(0);
    assert_eq!(summary(&sandbox)["versions"]["qs"], "6.17.2");
}

#[test]
fn a_broken_check_or_a_harmless_use_is_no_pass() {
    let sandbox = with_check("return url == 'https://a.example/' or settings.allows(url)");
    of_ok(&sandbox, "").exits(3).says("NameError").says("checks.py\", line 5");
    assert_eq!(sandbox.read("summary.json"), "");
    of_ok(&with_check("return url.startswith('https:') and urlsplit(url).hostname"), "")
        .exits(2)
        .says("which is no URL");
    for lack in ["open('partners.txt')", "__import__('os').environ['NO_SUCH_NAME']"] {
        of_ok(&with_check(&format!("return url == 'https://a.example/' or {lack}")), "").exits(3);
    }
    of_ok(&with_check("return '/'"), "--policy local-redirect").exits(3).says("whatever it gets");
    of_ok(&with_check("return url == 'https://a.example/'"), "--runs 5").exits(3).says("plainest bypasses");
    let sandbox = with_check("return {'path': '/public'}");
    audit(&sandbox, "--check strict --use python:checks:ok --policy path-prefix")
        .exits(2)
        .says("cannot show a bypass");
}

#[test]
fn a_function_is_a_use_and_gets_the_request_target() {
    let sandbox = with_check("return {'path': url.split('?')[0].lower()}");
    let bypasses =
        audit(&sandbox, "--check strict --use python:checks:ok --policy path-prefix").exits(1).lines();
    assert_eq!(causes(&bypasses), ["letter-case"]);
}

#[test]
fn a_port_that_wraps_around_is_a_breach() {
    let sandbox = with_check("return re.fullmatch(r'http://a\\.example(:655[45][0-9])?/?', url)");
    for (used, end) in
        [("python-urlopen", "on the port 22"), ("strict", "65558, which a resolver takes for 22")]
    {
        let options = format!("--check python:checks:ok --use {used} --policy public-address");
        let bypasses = audit(&sandbox, &options).exits(1).lines();
        assert!(bypasses[0]["effect"]["text"].as_str().unwrap().ends_with(end), "{bypasses:?}");
    }
}

#[test]
fn an_escape_is_not_blamed_where_any_percent_sign_would_do() {
    let sandbox = with_check("return re.fullmatch(r'https://(a\\.example/|b%[a-z0-9]+\\.a\\.example)', url)");
    sandbox.write("uses.py", "import re\ndef cut(url):\n    found = re.match('https?://([a-z0-9.]+)', url)\n    return found and {'host': found[1]}\n");
    let bypasses =
        audit(&sandbox, "--check python:checks:ok --use python:uses:cut --example https://b%252ea.a.example")
            .exits(1)
            .lines();
    assert_eq!(causes(&bypasses), ["punctuation-ends-host"]);
}

#[test]
fn a_bypass_belongs_to_its_question_here_and_in_a_merge() {
    let sandbox = with_check("return re.fullmatch(r'https://[a-z.]+', url)");
    let usual = of_ok(&sandbox, "").exits(1).lines().remove(0);
    sandbox.run(&["accept", usual["id"].as_str().unwrap(), "--reason", "known"]).exits(0);
    let before = sandbox.findings();
    let other = of_ok(&sandbox, "--allow pay.example --exact").exits(1).lines().remove(0);
    assert!(other["id"] != usual["id"] && other["cause"] == usual["cause"]);
    assert!(before.iter().all(|(id, finding)| sandbox.findings()[id] == *finding));
    of_ok(&sandbox, "").exits(0);
    of_ok(&sandbox, "--allow b.example --dir elsewhere").exits(1);
    sandbox.run(&["merge", "elsewhere"]);
    assert_eq!(sandbox.findings().values().filter(|it| it["status"] == "new").count(), 2);
}

#[test]
fn replay_repeats_a_bypass_but_calls_no_function_on_the_word_of_a_catalog() {
    let sandbox = with_check("return re.fullmatch(r'https://[a-z.]+/?', url)");
    of_ok(&sandbox, "--allow a.example,c.example").exits(1);
    sandbox.run(&["replay"]).exits(1).says("1 same");
    let stranger = with_check("open('called', 'w')\n    return url == 'https://a.example/'");
    sandbox
        .tracked_files()
        .iter()
        .filter(|(path, _)| path.starts_with("reports"))
        .for_each(|(path, bytes)| stranger.write(path.to_str().unwrap(), bytes));
    stranger.run(&["replay"]).exits(3).says("with --trust");
    assert!(!stranger.path("called").exists());
    stranger.run(&["replay", "--trust", "python:checks:ok"]).exits(0).says("1 fixed");
    sandbox.write("checks.py", "def ok(url):\n    return False\n");
    sandbox.run(&["replay"]).exits(3).says("denies the harmless inputs too");
}
