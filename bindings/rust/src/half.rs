//! A half's definition, and calling one of its handlers.

use crate::plain::{self, Fault, Plain};
use sdk_parity_core::half::Profile;
use sdk_parity_core::half::protocol::{Done, Job};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Outcome;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock};
use tokio::runtime::Runtime;

type Factory<Client> = dyn Fn(&Json) -> Result<Client, Fault> + Send + Sync;
type Handler<Client, Error> = dyn Fn(&Factory<Client>, &Job) -> Ended<Error> + Send + Sync;
type Describe<Error> = dyn Fn(&Error) -> Plain + Send + Sync;
/// What the SDK returned or refused with, unless the half itself failed.
type Ended<Error> = Result<Result<Plain, Error>, Fault>;

/// One for the process, so that a task that a handler leaves behind goes on and is seen to be late.
static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    runtime.expect("sdk-parity cannot start a Tokio runtime")
});

/// One SDK's side of the gate. `Error` is the SDK's own error type.
pub struct Half<Client, Error> {
    pub(crate) profile: Profile,
    client: Arc<Factory<Client>>,
    handlers: HashMap<String, Arc<Handler<Client, Error>>>,
    describe: Arc<Describe<Error>>,
}

impl<Client: 'static, Error: Display + 'static> Half<Client, Error> {
    /// Each operation gets a fresh client, made from its `config` with every `*_url` rewritten.
    pub fn new<Config: DeserializeOwned>(client: impl Fn(Config) -> Client + Send + Sync + 'static) -> Self {
        let unsupported = ["steps", "cancel", "fakes"].map(|capability| {
            (capability.to_owned(), "a Rust handler is one call, with no context".to_owned())
        });
        Half {
            profile: Profile {
                name: "rust".to_owned(),
                unsupported: unsupported.into(),
                ..Profile::default()
            },
            client: Arc::new(move |config| plain::read(config, "config").map(&client)),
            handlers: HashMap::new(),
            describe: Arc::new(|error| (Json::object([("message", error.to_string().into())]), Vec::new())),
        }
    }

    /// The name that `known` and `$$by_half` use. Default `rust`.
    pub fn name(mut self, name: &str) -> Self {
        name.clone_into(&mut self.profile.name);
        self
    }

    /// Adds an async handler. It and the client factory run inside a Tokio runtime.
    ///
    /// # Panics
    /// If the half already has a handler of this name.
    pub fn handler<Input: DeserializeOwned, Output: Serialize>(
        self,
        name: &str,
        handler: impl AsyncFn(Client, Input) -> Result<Output, Error> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, move |client, job| {
            RUNTIME.block_on(async {
                let input = plain::read(&job.input, "input")?;
                made_plain(handler(client(&job.config)?, input).await)
            })
        })
    }

    /// Adds a handler for a blocking SDK. It and the client factory run outside any runtime.
    ///
    /// # Panics
    /// If the half already has a handler of this name.
    pub fn blocking_handler<Input: DeserializeOwned, Output: Serialize>(
        self,
        name: &str,
        handler: impl Fn(Client, Input) -> Result<Output, Error> + Send + Sync + 'static,
    ) -> Self {
        self.add(name, move |client, job| {
            let input = plain::read(&job.input, "input")?;
            made_plain(handler(client(&job.config)?, input))
        })
    }

    /// Turns the SDK's error into what `expect.error` is compared with. Default `{"message": …}`.
    pub fn error<Described: Serialize>(
        mut self,
        describe: impl Fn(&Error) -> Described + Send + Sync + 'static,
    ) -> Self {
        self.profile.describes_errors = true;
        self.describe = Arc::new(move |error| plain::write(&describe(error), "error"));
        self
    }

    /// Excuses the operations that require this capability.
    pub fn unsupported(mut self, capability: &str, reason: &str) -> Self {
        self.profile.unsupported.insert(capability.to_owned(), reason.to_owned());
        self
    }

    /// Claims a capability.
    pub fn supports(mut self, capability: &str) -> Self {
        self.profile.supports.push(capability.to_owned());
        self
    }

    fn add(
        mut self,
        name: &str,
        handler: impl Fn(&Factory<Client>, &Job) -> Ended<Error> + Send + Sync + 'static,
    ) -> Self {
        assert!(self.profile.handlers.insert(name.to_owned()), "the half has two handlers named `{name}`");
        self.handlers.insert(name.to_owned(), Arc::new(handler));
        self
    }

    /// The call of one operation, ready for any thread.
    pub(crate) fn call(&self, job: Job) -> impl FnOnce() -> Done + Send + 'static {
        let (client, describe) = (self.client.clone(), self.describe.clone());
        let handler = self.handlers.get(&job.handler).cloned();
        move || {
            let call = || {
                let handler = handler.ok_or_else(|| Fault(format!("no handler `{}`", job.handler)))?;
                Ok(match handler(&*client, &job)? {
                    Ok((result, special)) => (Outcome::Result(result), special),
                    Err(error) => {
                        let (error, special) = describe(&error);
                        (Outcome::Error { error, items: None, stack: None }, special)
                    }
                })
            };
            let ended = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(panicked(&*panic)));
            let (outcome, special) =
                ended.unwrap_or_else(|Fault(why)| (Outcome::crash(why, None), Vec::new()));
            Done { special, ..Done::of(job.id, outcome) }
        }
    }
}

fn made_plain<Error>(returned: Result<impl Serialize, Error>) -> Ended<Error> {
    Ok(returned.map(|result| plain::write(&result, "result")))
}

fn panicked(payload: &(dyn std::any::Any + Send)) -> Fault {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    Fault(format!("panicked: {}", text.unwrap_or("with no message")))
}
