//! A binding, as async code here talks to it. The binding's own loop drives that code, one answer at a time.

use crate::requests::{Answer, Entering, Members, Request};
use crate::types::{Definition, Definitions, Form, Signature};
use parking_lot::Mutex;
use sdk_parity_core::half::command::Event;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Crash, CrashKind};
use std::sync::Arc;
use std::task::Poll;

/// An answer, or else an event such as an exception, with which the call ends unless it is handled.
pub(crate) type Reply<T> = Result<T, Event>;

#[derive(Clone, Default)]
pub(crate) struct Binding {
    pub request: Arc<Mutex<Option<Request>>>,
    pub reply: Arc<Mutex<Option<Reply<Answer>>>>,
}

pub(crate) fn failed(kind: CrashKind, message: impl Into<String>) -> Event {
    Event::Failed(Crash::new(kind, message))
}

/// Makes an exception our own failure, so that it never passes for the SDK's error.
pub(crate) fn as_failure(kind: CrashKind, doing: String) -> impl FnOnce(Event) -> Event {
    move |event| match event {
        Event::Threw(exception) => Event::Failed(Crash {
            kind,
            message: format!("{doing}: {}", exception.summary()),
            stack: Some(exception.stack),
        }),
        other => other,
    }
}

macro_rules! ask {
    ($binding:expr, $request:expr, $answer:path) => {
        match $binding.ask($request).await? {
            $answer(answer) => Ok(answer),
            other => {
                Err(failed(CrashKind::Other, format!("the half gave an answer of another kind: {other:?}")))
            }
        }
    };
}

impl Binding {
    pub async fn ask(&self, request: Request) -> Reply<Answer> {
        *self.request.lock() = Some(request);
        std::future::poll_fn(|_| self.reply.lock().take().map_or(Poll::Pending, Poll::Ready)).await
    }

    pub async fn client(&self) -> Reply<Members> {
        ask!(self, Request::Members, Answer::Members)
    }

    pub async fn enter(
        &self,
        from: &Members,
        member: &str,
        how: Entering,
        overload: usize,
    ) -> Reply<Members> {
        let request = Request::Enter { from: from.handle, member: member.to_owned(), how, overload };
        ask!(self, request, Answer::Members)
    }

    pub async fn signatures(&self, from: &Members, member: &str) -> Reply<Vec<Signature>> {
        ask!(self, Request::Signatures { from: from.handle, member: member.to_owned() }, Answer::Signatures)
    }

    /// One that the binding leaves out is taken to allow anything, so that it is not asked for again.
    pub async fn define(&self, ids: Vec<String>, known: &mut Definitions) -> Reply<()> {
        let given: Reply<Definitions> =
            ask!(self, Request::Definitions { ids: ids.clone() }, Answer::Definitions);
        known.extend(given?);
        for id in ids {
            known.entry(id).or_insert_with(|| Definition { form: Form::Alias, ..Default::default() });
        }
        Ok(())
    }

    pub async fn build(&self, request: Request) -> Reply<Vec<Json>> {
        ask!(self, request, Answer::Built)
    }
}
