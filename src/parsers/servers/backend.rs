//! What a server forwards to. It notes each request, and answers with nothing.

use std::io::{self, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::http_message::Message;

pub(super) struct Backend {
    pub port: u16,
    requests: Receiver<Message>,
}

impl Backend {
    pub(super) fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (port, (sender, requests)) = (listener.local_addr()?.port(), mpsc::channel());
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || answer(&stream, &sender));
            }
        });
        Ok(Self { port, requests })
    }

    /// The first request since the last call. A rewrite can make two of one.
    pub(super) fn take(&self) -> Option<Message> {
        self.requests.try_iter().reduce(|first, _| first)
    }
}

fn answer(mut stream: &TcpStream, sender: &Sender<Message>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    while sender.send(Message::read(&mut reader)?).is_ok() {
        stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n")?;
    }
    Ok(())
}
