//! The Rust half of the suite that every binding shares, `tests/halves/test_never_a_false_pass.py`.
//! With a fixtures file as its argument, it does what `cargo test` does, and prints the report.

use sdk_parity::Half;
use serde::Deserialize;
use serde_json::{Value, json};
use std::process::ExitCode;
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;
use ureq::Agent;

#[derive(Deserialize)]
struct Config {
    base_url: String,
}

struct Client {
    agent: Agent,
    url: String,
}

impl Client {
    fn new(config: Config) -> Client {
        let agent = Agent::config_builder().user_agent("").build().new_agent();
        Client { agent, url: format!("{}/a", config.base_url) }
    }

    fn read(&self, tokens: &[&str]) -> Result<Value, ureq::Error> {
        let bare = self.agent.get(&self.url);
        let reply = tokens.iter().fold(bare, |request, token| request.header("X-Token", *token)).call()?;
        Ok(serde_json::from_reader(reply.into_body().into_reader()).map_err(std::io::Error::from)?)
    }

    fn send(&self, tokens: &[&str]) -> Result<(), ureq::Error> {
        self.read(tokens).map(drop)
    }
}

fn changed(mut value: Value) -> Value {
    value["n"] = json!(2);
    value
}

fn half() -> Half<Client, ureq::Error> {
    // The late request and the next operation meet here, before the request and after it.
    let next = Arc::new(Barrier::new(2));
    let late = next.clone();
    let sends = |tokens: &'static [&str]| move |client: Client, _: Value| client.send(tokens);
    Half::new(Client::new)
        .blocking_handler("get", sends(&[]))
        .blocking_handler("has_no_operation", sends(&[]))
        .blocking_handler("header_once", sends(&["one"]))
        .blocking_handler("header_twice", sends(&["one", "one"]))
        .blocking_handler("header_added", sends(&["one"]))
        .blocking_handler("newline_in_header", sends(&["one\r\nx-more: two"]))
        .blocking_handler("post", |client, body: String| {
            client.agent.post(&client.url).content_type("application/json").send(body).map(drop)
        })
        .handler("echo", async |_, input: Value| Ok(input))
        .blocking_handler("swallows_extra_request", |client, _: Value| {
            client.send(&[]).map(|()| _ = client.send(&[]))
        })
        .blocking_handler("from_thread", |client, _: Value| {
            Ok(_ = thread::spawn(move || client.send(&[])).join())
        })
        .blocking_handler("changes_response", |client, _: Value| client.read(&[]).map(changed))
        .blocking_handler("changes_input", |_, input| Ok(changed(input)))
        .blocking_handler("prints", |client, _: Value| {
            print!("{{\"done\": {{\"id\": 1}}}}\nno end of line");
            client.send(&[])
        })
        .blocking_handler("late_timer", move |client, _: Value| {
            let late = late.clone();
            thread::spawn(move || (late.wait(), client.send(&[]), late.wait()));
            Ok(())
        })
        .blocking_handler("release_late_work", move |client, _: Value| {
            next.wait();
            next.wait();
            client.send(&[])
        })
        .blocking_handler("late_at_the_end", |client, _: Value| {
            thread::spawn(move || {
                thread::sleep(Duration::from_millis(300));
                client.send(&[])
            });
            Ok(())
        })
        .handler("hangs_async", async |_, _: Value| std::future::pending::<Result<(), _>>().await)
}

fn main() -> std::io::Result<ExitCode> {
    let Some(fixtures) = std::env::args().nth(1) else { return half().serve().map(|()| ExitCode::SUCCESS) };
    let checked = half().check(fixtures);
    let code = if checked.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    eprintln!("{}", checked.unwrap_or_else(|failure| failure.report.unwrap_or_default()));
    Ok(code)
}
