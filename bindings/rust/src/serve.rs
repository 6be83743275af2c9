//! A half under the `parity` command, whose own loopback is then the transport.

use crate::Half;
use sdk_parity_core::half::protocol::{self, FromHalf, Hello, ToHalf};
use std::fmt::Display;
use std::io::{self, Write};

impl<Client: 'static, Error: Display + 'static> Half<Client, Error> {
    /// Speaks the half protocol on stdin and stdout, until the command closes stdin.
    pub fn serve(&self) -> io::Result<()> {
        let hello = Hello { protocol: protocol::VERSION, half: self.profile.clone(), ..Hello::default() };
        say(&FromHalf::Hello(Box::new(hello)))?;
        for line in io::stdin().lines() {
            if let ToHalf::Run(job) = serde_json::from_str(&line?)? {
                say(&FromHalf::Done(Box::new(self.call(*job)())))?;
            }
        }
        Ok(())
    }
}

/// The mark sets the message apart from whatever the SDK prints.
fn say(message: &FromHalf) -> io::Result<()> {
    let line = [&[protocol::MARK][..], &serde_json::to_vec(message)?, b"\n"].concat();
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}
