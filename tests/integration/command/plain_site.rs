//! Servers that are set up with nothing of urldiff's, so that a plain request can confirm a witness.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::support::Sandbox;

pub struct Site {
    /// That of the server that was started last.
    port: u16,
    servers: Vec<Child>,
    pub folder: Sandbox,
}

impl Site {
    pub fn new() -> Self {
        Self { port: 0, servers: Vec::new(), folder: Sandbox::new() }
    }

    /// `command` is given a free port on loopback, which is also returned.
    pub fn start(&mut self, command: impl FnOnce(u16, &Sandbox) -> Vec<String>) -> u16 {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let words = command(port, &self.folder);
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.folder.path("")).stderr(Stdio::null());
        self.servers.push(command.spawn().unwrap());
        let is_up = |_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        };
        assert!((0..3000).any(is_up), "{words:?}");
        self.port = port;
        port
    }

    pub fn nginx(&mut self, rules: &str) -> u16 {
        self.start(|port, folder| {
            let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
                .map(|kind| format!("{kind}_temp_path t;"))
                .concat();
            let http = format!("access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {rules} }}");
            folder.write(
                "nginx.conf",
                format!("daemon off; master_process off; pid pid; events {{}} http {{ {http} }}"),
            );
            words("/usr/sbin/nginx -e stderr -p . -c nginx.conf")
        })
    }

    pub fn haproxy(&mut self, rules: &str, inner: u16) -> u16 {
        self.start(|port, folder| {
            let site = format!("mode http\nbind 127.0.0.1:{port}\n{rules}\nserver app 127.0.0.1:{inner}");
            folder.write(
                "haproxy.cfg",
                format!("global\nexpose-experimental-directives\nmaxconn 9\nlisten site\n{site}\n"),
            );
            words("/usr/sbin/haproxy -db -f haproxy.cfg")
        })
    }

    /// The whole response.
    pub fn get(&self, target: &str) -> String {
        let (mut stream, mut response) =
            (TcpStream::connect(("127.0.0.1", self.port)).unwrap(), String::new());
        write!(stream, "GET {target} HTTP/1.1\r\nHost: a.example\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        for server in &mut self.servers {
            let _ = server.kill();
            let _ = server.wait();
        }
    }
}

pub fn words(command: &str) -> Vec<String> {
    command.split(' ').map(str::to_owned).collect()
}
