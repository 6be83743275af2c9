//! Follows a path from the client to a method, and calls that.

use crate::bind::{Bound, Input, bind};
use crate::binding::{Binding, Reply, as_failure, failed};
use crate::requests::{Entering, MemberKind, Members, Request};
use crate::types::Definitions;
use sdk_parity_core::fixture::{PathStep, path_steps};
use sdk_parity_core::half::command::Event;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::observation::{CrashKind, special};
use sdk_parity_core::report::Code;
use sdk_parity_core::text::{named, nearest};

pub(crate) async fn call(
    binding: &Binding,
    path: &str,
    mut input: Input,
    is_cancelled: bool,
) -> Reply<Event> {
    let unreadable = || as_failure(CrashKind::Other, format!("cannot find `{path}` in the SDK"));
    let misplaced = |why| failed(CrashKind::MissingParameter, format!("in `{path}`, {why}"));
    let mut steps = path_steps(path).unwrap_or_default();
    let last = steps.pop().ok_or_else(|| failed(CrashKind::MissingCallee, format!("`{path}` is no path")))?;
    let mut at = binding.client().await.map_err(unreadable())?;
    let mut arguments = Arguments { binding, definitions: Definitions::default() };
    for step in &steps {
        let member = member(&at, step, path)?;
        at = match (&step.inputs, at.members[member]) {
            (Some(keys), _) => {
                let own = input.take(keys).map_err(misplaced)?;
                let overload = arguments.build(&at, member, &own).await?;
                binding.enter(&at, member, Entering::Call, overload).await?
            }
            // As in a mapping of clients, each of which is built when it is first used.
            (None, MemberKind::Method) => {
                let overload = arguments.build(&at, member, &[input.with(Json::Array(Vec::new()))]).await?;
                binding.enter(&at, member, Entering::Call, overload).await.map_err(unreadable())?
            }
            (None, _) => binding.enter(&at, member, Entering::Get, 0).await.map_err(unreadable())?,
        };
    }
    let input = input.arranged(&last.inputs.clone().unwrap_or_default()).map_err(misplaced)?;
    let (member, is_interruptible) = (member(&at, &last, path)?, input.is_interruptible);
    arguments.build(&at, member, &[input]).await?;
    let invoke =
        Request::Invoke { from: at.handle, member: member.to_owned(), is_interruptible, is_cancelled };
    binding
        .ask(invoke)
        .await
        .map(|answer| failed(CrashKind::Other, format!("the half answered a call with {answer:?}")))
}

fn member<'a>(at: &'a Members, step: &PathStep, path: &str) -> Reply<&'a str> {
    let names = |with_others: bool| {
        at.members
            .iter()
            .filter(move |(_, kind)| with_others || **kind != MemberKind::Other)
            .map(|(name, _)| name.as_str())
    };
    let found = Some(named(&step.name, names(false))).filter(|found| !found.is_empty());
    let why = match found.unwrap_or_else(|| named(&step.name, names(true)))[..] {
        [only] => return Ok(only),
        [] => match nearest(&step.name, names(false)).join("`, `").as_str() {
            "" => format!("there is no `{}`", step.name),
            near => format!("there is no `{}`; the nearest are `{near}`", step.name),
        },
        ref all => {
            format!("`{}` could be any of `{}`; spell one of them exactly", step.name, all.join("`, `"))
        }
    };
    Err(failed(CrashKind::MissingCallee, format!("the half has no method or handler `{path}`: {why}")))
}

struct Arguments<'a> {
    binding: &'a Binding,
    definitions: Definitions,
}

impl Arguments<'_> {
    /// Has the binding build the arguments, from the first of these forms of the input that fits. Gives
    /// the overload.
    async fn build(&mut self, at: &Members, member: &str, forms: &[Input]) -> Reply<usize> {
        let unreadable = || as_failure(CrashKind::Other, format!("cannot read the types of `{member}`"));
        let signatures = self.binding.signatures(at, member).await.map_err(unreadable())?;
        if signatures.iter().all(|own| own.is_constructor) {
            return Err(failed(CrashKind::MissingCallee, format!("`{member}` is no method")));
        }
        let Bound { overload, positional, keywords, read_back } = loop {
            let mut needed = Vec::new();
            let mut results =
                forms.iter().map(|input| bind(member, &signatures, input, &self.definitions, &mut needed));
            let first = results.next().expect("there is an input");
            let bound = results.fold(first, |first, next| first.or_else(|why| next.map_err(|_| why)));
            if needed.is_empty() {
                break bound.map_err(Event::Failed)?;
            }
            self.binding.define(needed, &mut self.definitions).await.map_err(unreadable())?;
        };
        let cannot = format!("sdk-parity cannot build the arguments of `{member}`");
        let built = self.binding.build(Request::Build { positional, keywords }).await;
        let mut built = built.map_err(as_failure(CrashKind::Argument, cannot.clone()))?;
        let mut captures = Map::default();
        let mut comparison = Comparison::new("", &mut captures);
        for (index, (at, expected)) in read_back.iter().enumerate() {
            built.get_mut(index).into_iter().for_each(|value| _ = special::resolve(value, at));
            comparison.check(Code::Crash, at, expected, built.get(index));
        }
        match comparison.into_mismatches().first() {
            Some(lost) => {
                let holds = lost.actual().map_or("nothing".to_owned(), |value| value.kind().to_owned());
                let why = format!(
                    "the SDK's model loses or changes the value at {}, and holds {holds} there",
                    lost.path
                );
                Err(failed(CrashKind::Argument, format!("{cannot}: {why}")))
            }
            None => Ok(overload),
        }
    }
}
