//! The operation that a few changes make of a seed.

use super::change::{CLOCK_MS, Change, Edit, Family};
use super::{calls, pieces, redirects, xml};
use sdk_parity_core::fixture::{Attachment, Content, Exchange, Operation, Reply, Scope, Step, Times};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::stream;
use std::mem::discriminant;
use std::sync::Arc;

/// None if a change does not fit the seed.
pub fn apply(seed: &Operation, changes: &[Change]) -> Option<Operation> {
    let mut operation = Operation { known: Default::default(), ..seed.clone() };
    operation.expect = None;
    // The other call is added last, so that it stays as it is.
    let (outer, inner): (Vec<_>, Vec<_>) =
        changes.iter().partition(|own| matches!(own.edit, Edit::OtherCall { .. }));
    for change in inner.into_iter().chain(outer) {
        edit(&mut operation, change)?;
        // So that nobody waits through a back-off.
        if matches!(change.edit, Edit::Before { .. })
            || matches!(change.family, Family::RateLimit | Family::Expiry)
        {
            operation.setting.clock.get_or_insert(CLOCK_MS);
        }
        if change.family == Family::OtherOrigin {
            operation.setting.hosts.push(redirects::OTHER_HOST.to_owned());
        }
    }
    Some(operation)
}

fn edit(operation: &mut Operation, change: &Change) -> Option<()> {
    let exchanges = &operation.exchanges;
    let (exchange, new) = match &change.edit {
        Edit::Variable { .. } => return Some(()),
        Edit::Input { .. } | Edit::Rename { .. } => return edit_call(operation, change),
        Edit::Config { key, value } => {
            return put(
                Arc::make_mut(&mut operation.config),
                &pointer::join("", key),
                Some(value.as_str().into()),
            );
        }
        Edit::OtherCall { other, is_earlier, wait_ms } => {
            calls::join(operation, other, *is_earlier, *wait_ms);
            return Some(());
        }
        Edit::Wait { step, wait_ms } => {
            operation.steps.insert(*step, Step::Advance(*wait_ms));
            return Some(());
        }
        Edit::Before { exchange, replies, .. } => return insert(operation, *exchange, replies),
        Edit::Page { exchange, reply, .. } => {
            return insert(operation, *exchange, std::slice::from_ref(reply));
        }
        Edit::Field { exchange, line, at, value } => {
            (exchange, with_field(&exchanges.get(*exchange)?.reply, *line, at, value.clone())?)
        }
        Edit::Cut { exchange, at } => (exchange, pieces::cut(&exchanges.get(*exchange)?.reply, *at)),
        Edit::End { exchange, at } => {
            (exchange, pieces::splice(&exchanges.get(*exchange)?.reply, *at..usize::MAX, b""))
        }
        Edit::Reply { exchange, reply, .. } => (exchange, Reply::clone(reply)),
    };
    let reply = &mut operation.exchanges.get_mut(*exchange)?.reply;
    *reply = new;
    reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-length"));
    Some(())
}

/// A scenario's `input` is that of its first call too.
fn edit_call(operation: &mut Operation, change: &Change) -> Option<()> {
    if change.step.is_none() {
        let mut input = std::mem::take(&mut operation.input);
        edit_input(&mut input, &mut operation.attachments, &change.edit)?;
        operation.input = input;
    }
    let step = change.step.or_else(|| operation.steps.iter().position(|own| own.call().is_some()));
    match step.and_then(|step| operation.steps.get_mut(step)) {
        Some(Step::Call(call)) => edit_input(&mut call.input, &mut call.attachments, &change.edit),
        _ => Some(()),
    }
}

fn edit_input(input: &mut Json, attachments: &mut Vec<Attachment>, edit: &Edit) -> Option<()> {
    let kind = |input: &Json, own: &Attachment| input.at(own.at.strip_prefix("/input")?).map(discriminant);
    let mut before = Vec::from_iter(attachments.iter().map(|own| kind(input, own))).into_iter();
    match edit {
        Edit::Input { at, value } => put(input, at, value.clone())?,
        Edit::Rename { at, key } => {
            let value = input.at(at)?.clone();
            put(input, at, None)?;
            put(input, &pointer::join(at.rsplit_once('/')?.0, key), Some(value))?;
        }
        _ => {}
    }
    attachments.retain(|own| before.next() == Some(kind(input, own)));
    Some(())
}

/// In the seed's group, and with its wire, so that in `any_order` they answer the same request.
fn insert(operation: &mut Operation, before: usize, replies: &[Reply]) -> Option<()> {
    let model = operation.exchanges.get(before)?.clone();
    let scripted = |reply: &Reply| Exchange {
        reply: reply.clone(),
        times: Times::default(),
        websocket: None,
        ..model.clone()
    };
    operation.exchanges.splice(before..before, replies.iter().map(scripted));
    for step in &mut operation.steps {
        let Step::Call(call) = step else { continue };
        for bound in [&mut call.exchanges.start, &mut call.exchanges.end] {
            *bound += if *bound > before { replies.len() } else { 0 };
        }
    }
    Some(())
}

pub fn with_field(reply: &Reply, line: Option<usize>, at: &str, value: Option<Json>) -> Option<Reply> {
    if let Content::Json(body) = &reply.content {
        let mut body = body.to_json();
        put(&mut body, at, value)?;
        let body = Scope { version: 2, config: None }.template_pattern(&body).ok()?;
        return Some(Reply { content: Content::Json(body), ..reply.clone() });
    }
    if let Some(mut tree) = xml::tree(reply).filter(|_| line.is_none()) {
        put(&mut tree, at, value)?;
        return Some(xml::with_tree(reply, &tree));
    }
    let mut record =
        stream::records(&stream::bytes(reply)).into_iter().find(|record| Some(record.line) == line)?;
    put(&mut record.value, at, value)?;
    Some(pieces::splice(reply, record.span, record.value.to_string().as_bytes()))
}

fn put(document: &mut Json, at: &str, value: Option<Json>) -> Option<()> {
    let Some((parent, _)) = at.rsplit_once('/') else {
        *document = value?;
        return Some(());
    };
    let key = pointer::steps(at).pop()?;
    match (document.at_mut(parent)?, value) {
        (Json::Object(entries), Some(value)) => _ = entries.insert(key, value),
        (Json::Object(entries), None) => _ = entries.shift_remove(&key)?,
        (Json::Array(items), Some(value)) => *items.get_mut(key.parse::<usize>().ok()?)? = value,
        _ => return None,
    }
    Some(())
}
