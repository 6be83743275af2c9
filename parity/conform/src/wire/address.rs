//! Where a target listens. An address can only be on this machine, and no name is ever looked up.

use sdk_parity_core::url::Origin;
use socket2::{SockAddr, Type};
use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::{Duration, Instant};

#[derive(Clone, Debug)]
pub struct Address {
    /// Tried in turn.
    candidates: Vec<SockAddr>,
    /// The value of the `Host` header.
    pub host: String,
    /// The path of a URL, and its query.
    base: String,
}

/// A connection on which nothing waits past the deadline.
pub struct Socket {
    socket: socket2::Socket,
    pub deadline: Instant,
}

impl Address {
    /// `HOST:PORT`, an `http` or `ws` URL, or `unix:PATH`.
    pub fn parse(written: &str) -> Result<Address, String> {
        if let Some(path) = written.strip_prefix("unix:") {
            if !cfg!(unix) {
                return Err("Unix sockets need a Unix system".to_owned());
            }
            let socket = SockAddr::unix(path.strip_prefix("//").unwrap_or(path));
            let socket = socket.map_err(|error| format!("`{written}` is no socket's path: {error}"))?;
            return Ok(Address {
                candidates: vec![socket],
                host: "localhost".to_owned(),
                base: String::new(),
            });
        }
        let url = match written.split_once("://").unwrap_or(("http", written)) {
            ("http" | "ws" | "tcp", rest) if rest.bytes().all(|byte| byte.is_ascii_graphic()) => {
                format!("http://{rest}")
            }
            _ => String::new(),
        };
        let (origin, base) = Origin::split(&url).ok_or_else(|| {
            format!("`{written}` is no address: write `HOST:PORT`, an `http` or `ws` URL, or `unix:PATH`")
        })?;
        let addresses = match origin.host.parse::<IpAddr>() {
            Ok(address) if address.is_loopback() => vec![address],
            _ if origin.host == "localhost" => vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()],
            _ => return Err(format!("`{written}` is not a loopback address, and no other is dialled")),
        };
        let candidates = addresses.into_iter().map(|ip| SocketAddr::new(ip, origin.port).into()).collect();
        Ok(Address { candidates, host: origin.authority(), base: base.to_owned() })
    }

    /// The request target for a path that follows the address.
    pub fn target(&self, path: &str) -> String {
        let base = if path.starts_with('/') { self.base.trim_end_matches('/') } else { &self.base };
        let target = format!("{base}{path}");
        if target.starts_with('/') { target } else { format!("/{target}") }
    }

    pub fn dial(&self, deadline: Instant) -> Result<Socket, String> {
        let connect = |address: &SockAddr| -> io::Result<Socket> {
            let socket = socket2::Socket::new(address.domain(), Type::STREAM, None)?;
            socket.connect_timeout(address, remaining(deadline))?;
            // A Unix socket has no such option.
            _ = socket.set_tcp_nodelay(true);
            Ok(Socket { socket, deadline })
        };
        let first = connect(&self.candidates[0]);
        let any = self.candidates[1..].iter().fold(first, |so_far, next| so_far.or_else(|_| connect(next)));
        any.map_err(|error| format!("cannot connect: {error}"))
    }
}

/// Never zero, so that what has come is still read after the deadline.
fn remaining(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1))
}

pub(super) fn is_timeout(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut | io::ErrorKind::Interrupted)
}

impl Socket {
    /// Tells the peer that nothing more will be sent.
    pub(super) fn close_writing(&self) {
        _ = self.socket.shutdown(std::net::Shutdown::Write);
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Some systems refuse the option once the peer has gone, and then the read cannot wait.
        _ = self.socket.set_read_timeout(Some(remaining(self.deadline)));
        self.socket.read(buffer)
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        _ = self.socket.set_write_timeout(Some(remaining(self.deadline)));
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
