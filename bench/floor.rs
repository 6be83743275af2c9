//! The floor: a responder on 127.0.0.1 that checks nothing, and a client run as its child.
//! Usage: floor close|keep-alive COMMAND…; the command finds the responder in `FLOOR_URL`.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, exit};

const BODY: &str = r#"{"id":1000,"name":"item 1000","tags":["a","b"],"price":9.5,"ok":true}"#;

fn main() -> io::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (listener, connection) = (TcpListener::bind("127.0.0.1:0")?, &arguments[0]);
    let url = format!("http://{}", listener.local_addr()?);
    let head = format!("content-type: application/json\r\ncontent-length: {}", BODY.len());
    let reply: &str = format!("HTTP/1.1 200 OK\r\nconnection: {connection}\r\n{head}\r\n\r\n{BODY}").leak();
    let closes = connection == "close";
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            if closes {
                _ = answer(&stream, reply);
            } else {
                std::thread::spawn(move || while answer(&stream, reply).is_ok() {});
            }
        }
    });
    exit(
        Command::new(&arguments[1]).args(&arguments[2..]).env("FLOOR_URL", url).status()?.code().unwrap_or(1),
    )
}

/// Each request of the benchmark ends with its body's closing brace.
fn answer(mut stream: &TcpStream, reply: &str) -> io::Result<()> {
    let mut buffer = [0; 4096];
    loop {
        let length = stream.read(&mut buffer)?;
        match buffer[..length].last() {
            None => return Err(io::ErrorKind::UnexpectedEof.into()),
            Some(b'}') => return stream.write_all(reply.as_bytes()),
            Some(_) => {}
        }
    }
}
