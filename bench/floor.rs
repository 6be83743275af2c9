//! The floor: a responder on 127.0.0.1 that checks nothing. Usage: floor close|keep-alive; it prints its URL.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

const BODY: &str = r#"{"id":1000,"name":"item 1000","tags":["a","b"],"price":9.5,"ok":true}"#;

fn main() -> io::Result<()> {
    let connection = std::env::args().nth(1).unwrap_or_default();
    let listener = TcpListener::bind("127.0.0.1:0")?;
    println!("http://{}", listener.local_addr()?);
    let head = format!("content-type: application/json\r\ncontent-length: {}", BODY.len());
    let reply: &str = format!("HTTP/1.1 200 OK\r\nconnection: {connection}\r\n{head}\r\n\r\n{BODY}").leak();
    for mut stream in listener.incoming().flatten().map(BufReader::new) {
        if connection == "close" {
            _ = answer(&mut stream, reply);
        } else {
            std::thread::spawn(move || while answer(&mut stream, reply).is_ok() {});
        }
    }
    Ok(())
}

fn answer(stream: &mut BufReader<TcpStream>, reply: &str) -> io::Result<()> {
    let (mut length, mut is_chunked) = (0, false);
    loop {
        let line = next_line(stream)?;
        if line.is_empty() {
            break;
        }
        length = line.strip_prefix("content-length: ").and_then(|own| own.parse().ok()).unwrap_or(length);
        is_chunked |= line.starts_with("transfer-encoding:");
    }
    io::copy(&mut stream.take(length), &mut io::sink())?;
    while is_chunked {
        let size = u64::from_str_radix(&next_line(stream)?, 16).map_err(io::Error::other)?;
        io::copy(&mut stream.take(size + 2), &mut io::sink())?;
        is_chunked = size > 0;
    }
    stream.get_mut().write_all(reply.as_bytes())
}

fn next_line(stream: &mut impl BufRead) -> io::Result<String> {
    Ok(stream.lines().next().ok_or(io::ErrorKind::UnexpectedEof)??.to_ascii_lowercase())
}
