//! Stands between the driver and a binding, and turns each call by name into requests.

use crate::bind::Input;
use crate::binding::{Binding, as_failure};
use crate::requests::Request;
use crate::{call, constructors, listing};
use sdk_parity_core::fixture::Callee;
use sdk_parity_core::half::command::{Command, Event};
use sdk_parity_core::observation::CrashKind;
use serde::Serialize;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Instruction {
    Command(Command),
    Request(Request),
}

/// For one operation.
pub struct Caller {
    rounds_integers: bool,
    binding: Binding,
    under_way: Option<Pin<Box<dyn Future<Output = Event> + Send>>>,
}

impl Caller {
    /// `rounds_integers` says that the language's numbers are doubles.
    pub fn new(rounds_integers: bool) -> Caller {
        Caller { rounds_integers, binding: Binding::default(), under_way: None }
    }

    /// Takes the binding's answer, as JSON text, and gives what it is to do next; none when the operation
    /// is over. `driver` gives the next command for an event.
    pub fn next(
        &mut self,
        answer: &str,
        mut driver: impl FnMut(Event) -> Option<Command>,
    ) -> serde_json::Result<Option<Instruction>> {
        let key = answer.trim_start().trim_start_matches('{').trim_start();
        let is_answer = ["members", "signatures", "definitions", "built"]
            .iter()
            .any(|own| key.get(1..).is_some_and(|key| key.starts_with(own)));
        let mut event = match self.under_way.is_some() {
            true => {
                let reply = if is_answer {
                    Ok(serde_json::from_str(answer)?)
                } else {
                    Err(serde_json::from_str(answer)?)
                };
                *self.binding.reply.lock() = Some(reply);
                None
            }
            false => Some(serde_json::from_str(answer)?),
        };
        loop {
            if let Some(work) = &mut self.under_way {
                match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Pending => return Ok(self.binding.request.lock().take().map(Instruction::Request)),
                    Poll::Ready(ended) => (event, self.under_way) = (Some(ended), None),
                }
            }
            let command = event.take().and_then(&mut driver);
            let Some(Command::CallByName { callee, input, attachments, is_interruptible, is_cancelled }) =
                command
            else {
                return Ok(command.map(Instruction::Command));
            };
            let binding = self.binding.clone();
            let input = Input {
                value: input,
                attachments,
                rounds_integers: self.rounds_integers,
                is_interruptible,
                ..Input::default()
            };
            self.under_way = Some(Box::pin(async move {
                let unlisted = as_failure(CrashKind::Other, "cannot list the methods".to_owned());
                let ended = match &callee {
                    Callee::Surface => listing::list(&binding).await.map_err(unlisted),
                    Callee::Constructors(name) => constructors::list(&binding, name).await.map_err(unlisted),
                    _ => {
                        call::call(&binding, callee.name_in("").unwrap_or_default(), input, is_cancelled)
                            .await
                    }
                };
                ended.unwrap_or_else(|event| event)
            }));
        }
    }
}
