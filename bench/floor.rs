//! The floor: a responder on 127.0.0.1 that checks nothing. Usage: floor close|keep-alive; it prints its URL.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};

const BODY: &str = r#"{"id":1000,"name":"item 1000","tags":["a","b"],"price":9.5,"ok":true}"#;

fn main() -> io::Result<()> {
    let connection = std::env::args().nth(1).unwrap_or_default();
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("http://{}", listener.local_addr()?);
    let head = format!("content-type: application/json\r\ncontent-length: {}", BODY.len());
    let reply: &str = format!("HTTP/1.1 200 OK\r\nconnection: {connection}\r\n{head}\r\n\r\n{BODY}").leak();
    for stream in listener.incoming().flatten() {
        if connection == "close" {
            _ = answer(&stream, reply);
        } else {
            std::thread::spawn(move || while answer(&stream, reply).is_ok() {});
        }
    }
    Ok(())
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
