//! `--rules` with whole configurations.

use crate::support::{Run, Sandbox, causes};

fn audit(file: &str) -> Run {
    let server = file.split('-').next().unwrap();
    let rules = format!("{server}={}/tests/configs/{file}", env!("CARGO_MANIFEST_DIR"));
    Sandbox::new().audit(server, "lowercase,matchit", "path-prefix", 3000, &["--rules", &rules])
}

#[test]
#[ignore = "needs the servers"]
fn a_whole_configuration_is_audited_as_it_is() {
    let run = audit("nginx-whole.conf").exits(1).says("ssl_certificate (39)").says("counts as external");
    assert_eq!(causes(&run.lines()), ["letter-case", "dot-segment"]);
    let bypasses = audit("nginx-site.conf").exits(1).lines();
    assert!(bypasses.iter().any(|bypass| bypass["witness"] == "/api/admin"), "{bypasses:?}");
    assert!(!causes(&bypasses).contains(&"letter-case"));
    audit("haproxy-whole.cfg").exits(0).says("listen stats (41)");
}

#[test]
fn all_that_cannot_be_modelled_is_refused_in_one_message() {
    for (file, lines) in [("nginx-refused.conf", &[3, 6, 11, 15][..]), ("haproxy-refused.cfg", &[4, 6, 7])] {
        let errors = audit(file).exits(2).err;
        let number = |line: &str| line.split(": line ").nth(1)?.split(':').next()?.parse().ok();
        assert_eq!(errors.lines().filter_map(number).collect::<Vec<usize>>(), lines, "{errors}");
    }
}

#[test]
fn a_rule_that_needs_an_address_a_file_or_a_module_is_refused_with_its_line() {
    let haproxy = [
        "lua-load x.lua",
        "http-request lua.run",
        "http-request set-dst str(192.0.2.1)",
        "http-request deny if { path -m ip b.example }",
        "http-request deny if { path -f list.txt }",
        "http-request deny if { path \"-\"f list.txt }",
        "http-request deny if { path,map(list.txt) -m found }",
        "http-request deny if { path,regsub(a,b),map_str(list.txt) -m found }",
        "http-request set-path /%[path]%[env(HOME)]",
        "http-request set-path \"${HOME}\"",
        "http-request set-var(txn.a) env(HOME)",
    ];
    let nginx = [
        "include other.conf;",
        "load_module x.so;",
        "set_real_ip_from 0.0.0.0/0;",
        "location /a { proxy_pass http://$host; }",
        "location /a { proxy_pass http://backend$arg_to; }",
        "if (-f $uri) { return 403; }",
        "} server { return 403;",
        "set $a \"b\\\" ; resolver b.example",
    ];
    for (server, line) in
        haproxy.map(|line| ("haproxy", line)).into_iter().chain(nginx.map(|line| ("nginx", line)))
    {
        let sandbox = Sandbox::new();
        sandbox.write("rules", format!("\u{FEFF}# first\r\n\r\n{line}\r\n"));
        let run =
            sandbox.audit(server, "matchit", "path-prefix", 1, &["--rules", &format!("{server}=rules")]);
        assert!(run.status == 2 && run.err.contains("rules: line 3: "), "{line}: {}", run.err);
    }
}

#[test]
#[ignore = "needs the servers"]
fn no_upstream_that_a_configuration_names_is_dialled() {
    let upstream = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    upstream.set_nonblocking(true).unwrap();
    let address = upstream.local_addr().unwrap();
    for (server, rules) in [
        (
            "nginx",
            format!(
                "upstream u {{ server {address}; }} server {{ location /admin {{ deny all; }} location /a {{ proxy_pass http://u; }} location / {{ proxy_pass http://{address}; }} }}"
            ),
        ),
        (
            "haproxy",
            format!(
                "listen site\nmode http\nhttp-request deny if {{ path_beg /admin }}\nhttp-request set-uri http://{address}/ if {{ path /a }}\nserver app {address} check"
            ),
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("rules", rules);
        let options = ["--rules", &format!("{server}=rules")];
        sandbox.audit(server, "decode,matchit", "path-prefix", 2000, &options).exits(1);
        assert!(upstream.accept().is_err(), "{server}");
    }
}

#[test]
#[ignore = "needs the servers"]
fn one_flaw_in_a_rule_is_one_bypass_with_its_own_cause() {
    for (server, rule, cause, witness) in [
        ("haproxy", "http-request deny if { url_beg /admin }", "absolute-target", "http://a.example/admin"),
        ("haproxy", "http-request deny if { path_beg,url_dec /admin }", "path-allowed", "/admin/p"),
        ("nginx", "location /admin { deny all; }", "dot-segment", "/admin/.."),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("rules", rule);
        let options = ["--rules", &format!("{server}=rules")];
        let bypasses = sandbox.audit(server, "matchit", "path-prefix", 10_000, &options).exits(1).lines();
        assert_eq!(causes(&bypasses), [cause]);
        assert_eq!(bypasses[0]["effect"]["witness"], witness);
    }
}

#[test]
#[ignore = "needs the servers"]
fn the_search_tries_the_words_and_the_regexes_of_the_rules() {
    let forward = "proxy_pass http://127.0.0.1:3000;";
    for (server, rules, witness) in [
        (
            "nginx",
            format!(
                r"location ~* \.(woff2|webmanifest)$ {{ {forward} }} location ~ ^/admin {{ deny all; }} location / {{ {forward} }}"
            ),
            ".w",
        ),
        (
            "nginx",
            format!(
                "location ~ ^/admin {{ deny all; }} location ~ ^/(en|de)/ {{ rewrite ^/..(/.*) $1 break; {forward} }} location / {{ {forward} }}"
            ),
            "/admin",
        ),
        (
            "nginx",
            format!(
                "location /admin {{ if ($arg_preview != \"true\") {{ return 403; }} {forward} }} location / {{ {forward} }}"
            ),
            "?preview=true",
        ),
        ("haproxy", "http-request deny if { path_beg /admin } !{ path_end .woff2 }".to_owned(), ".woff2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("rules", &rules);
        let options = ["--rules", &format!("{server}=rules")];
        let bypasses = sandbox.audit(server, "matchit", "path-prefix", 3000, &options).exits(1).lines();
        assert!(
            bypasses.iter().any(|it| it["witness"].as_str().unwrap().contains(witness)),
            "{rules}: {bypasses:?}"
        );
    }
}
