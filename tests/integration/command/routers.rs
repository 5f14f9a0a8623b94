//! Web frameworks as the use, behind nginx's `location /admin { deny all; }`.
#![cfg(target_os = "linux")]

use serde_json::Value;

use super::plain_site::{Site, words};
use crate::support::{Sandbox, causes};

const EXPRESS: &str = "require('express')().use('/admin', (_, response) => response.send('secret'))
    .listen(Number(process.argv[2]), '127.0.0.1');";
const TOMCAT: &str = r#"
import jakarta.servlet.*;

public class App {
    public static void main(String[] arguments) throws Exception {
        var tomcat = new org.apache.catalina.startup.Tomcat();
        tomcat.setPort(Integer.parseInt(arguments[0]));
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.addContext("", null);
        tomcat.addServlet("", "admin", new GenericServlet() {
            public void service(ServletRequest request, ServletResponse response) throws java.io.IOException {
                response.getWriter().print("secret");
            }
        }).addMapping("/admin/*");
        tomcat.start();
        tomcat.getServer().await();
    }
}"#;

fn audit(router: &str) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("rules", "location /admin { deny all; }");
    sandbox.audit("nginx", router, "path-prefix", 8000, &["--rules", "nginx=rules"]).exits(1).lines()
}

/// `command` starts the application that is in `file`, and takes a port.
fn confirm(bypasses: &[Value], file: &str, source: &str, command: &str) {
    let mut site = Site::new();
    site.folder.write(file, source);
    let inner = site.start(|port, _| words(&format!("{command} {file} {port}")));
    site.nginx(&format!(
        "location /admin {{ deny all; }} location / {{ proxy_pass http://127.0.0.1:{inner}; }}"
    ));
    assert!(site.get("/admin").starts_with("HTTP/1.1 403"));
    for witness in bypasses.iter().flat_map(|bypass| [&bypass["witness"], &bypass["effect"]["witness"]]) {
        assert!(site.get(witness.as_str().unwrap()).ends_with("secret"), "{witness}");
    }
}

#[test]
#[ignore = "needs nginx and Express"]
fn express_is_reached_through_a_capital() {
    let bypasses = audit("express");
    assert_eq!(causes(&bypasses), ["letter-case", "dot-segment"]);
    assert_eq!(bypasses[0]["effect"]["witness"], "/Admin");
    confirm(&bypasses, "app.cjs", EXPRESS, "node");
}

#[test]
#[ignore = "needs nginx and Tomcat"]
fn tomcat_is_reached_through_a_parameter() {
    let bypasses = audit("tomcat");
    assert!(causes(&bypasses).contains(&"semicolon"), "{bypasses:?}");
    let jars = "/usr/share/java/tomcat10-embed-core.jar:/usr/share/java/tomcat10-annotations-api.jar";
    confirm(&bypasses, "App.java", TOMCAT, &format!("java -cp {jars}"));
}

#[test]
#[ignore = "needs nginx and the routers"]
fn a_router_that_keeps_dot_segments_is_reached_through_them() {
    for router in ["flask", "starlette"] {
        assert_eq!(causes(&audit(router)), ["dot-segment"], "{router}");
    }
}

#[test]
#[ignore = "needs Go"]
fn serve_mux_decodes_a_path_before_it_routes() {
    let bypasses = Sandbox::new().audit("as-is", "go-mux", "path-prefix", 3000, &[]).exits(1).lines();
    assert!(causes(&bypasses).contains(&"escape") && !causes(&bypasses).contains(&"letter-case"));
}

#[test]
fn a_function_gets_the_request_target_and_may_route_it() {
    let sandbox = Sandbox::new();
    sandbox.write("app.py", "def route(target):\n    return {'path': target.partition('?')[0].lower()}\n");
    let bypasses = sandbox.audit("http", "python:app:route", "path-prefix", 3000, &[]).exits(1).lines();
    assert_eq!(causes(&bypasses), ["letter-case"]);
}
