//! The fields of what a handler is given: its input and its replies.

use crate::Kind;
use crate::change::{other_texts, others};
use sdk_parity_core::bytes::{from_base64, from_latin1, latin1, to_base64};
use sdk_parity_core::fixture::calls::{Call, calls};
use sdk_parity_core::fixture::expected::reply_place;
use sdk_parity_core::fixture::{AttachmentKind, Chunk, Content, FrameStep, Operation, Reply, Scope, Step};
use sdk_parity_core::json::Json;
use sdk_parity_core::json::tree::places;
use sdk_parity_core::observation::body::{self, xml};
use sdk_parity_core::stream;
use std::ops::Range;

pub(crate) struct Field {
    pub path: String,
    /// A pointer into the operation as it is written.
    pub place: String,
    holder: Holder,
    /// A pointer into the holder's value.
    at: String,
    others: Vec<Json>,
}

#[derive(Clone)]
enum Holder {
    /// That of this step, or of the operation.
    Input(Option<usize>),
    /// The JSON or text body of this exchange's reply.
    Body(usize),
    /// The XML body of this exchange's reply.
    Xml(usize),
    /// The frame that this step of this exchange's WebSocket sends.
    Frame(usize, usize),
    /// JSON that stands in this range of the bytes of this exchange's reply.
    Record(usize, Range<usize>),
    /// All the bytes of this exchange's reply, as Latin-1.
    Bytes(usize),
}

pub(crate) fn fields(operation: &Operation, kinds: &[Kind]) -> Vec<Field> {
    let mut all: Vec<Field> = calls(operation).iter().flat_map(input_fields).collect();
    // The place of a `$$ref` is filled from an earlier step.
    all.retain(|field| match field.holder {
        Holder::Input(Some(step)) => {
            operation.steps[step].call().is_none_or(|call| !call.references.contains_key(&field.at))
        }
        _ => true,
    });
    let answered = operation.exchanges.iter().enumerate().filter(|(_, exchange)| !exchange.is_refused());
    let is_last_of_a_call = |index: usize| {
        index + 1 == operation.exchanges.len()
            || operation.calls().any(|call| call.exchanges.end == index + 1)
    };
    let count = answered.clone().count();
    for (number, (index, exchange)) in answered.enumerate() {
        // No SDK needs the body of a failure that it retries.
        if !is_last_of_a_call(index) && exchange.reply.status.is_some_and(|status| status >= 300) {
            continue;
        }
        let path = if count == 1 { "/response".to_owned() } else { format!("/response/{number}") };
        for (step, sent) in
            exchange.frame_steps().iter().enumerate().filter_map(|(step, own)| Some((step, own.sent()?)))
        {
            let place = format!("{}/websocket/{step}/send", exchange.place);
            all.extend(leaves(
                &sent.to_json(),
                &Holder::Frame(index, step),
                &format!("{path}/{step}"),
                &place,
            ));
        }
        all.extend(reply_fields(index, &exchange.reply, &path, &reply_place(exchange)));
    }
    all.retain(|field| kinds.contains(&Kind::of(&field.path)));
    all
}

fn input_fields(call: &Call) -> Vec<Field> {
    let path = call.at("/input");
    let mut all = leaves(call.input, &Holder::Input(call.step), &path, &path);
    for field in all.iter_mut().filter(|field| is_base64(call, &format!("/input{}", field.at))) {
        let bytes = call.input.at(&field.at).and_then(Json::as_str).and_then(|text| from_base64(text).ok());
        let texts = other_texts(&latin1(&bytes.unwrap_or_default()));
        field.others = texts.iter().map(|text| to_base64(&from_latin1(text)).into()).collect();
    }
    all
}

fn is_base64(call: &Call, path: &str) -> bool {
    call.attachments.iter().any(|attachment| match attachment.kind {
        AttachmentKind::File => path.strip_suffix("/base64") == Some(&attachment.at),
        kind => kind == AttachmentKind::Bytes && path == attachment.at,
    })
}

fn reply_fields(index: usize, reply: &Reply, path: &str, place: &str) -> Vec<Field> {
    let bytes = match &reply.content {
        Content::Json(body) => return leaves(&body.to_json(), &Holder::Body(index), path, place),
        Content::Text(body) if body.as_str().is_none() => return Vec::new(),
        _ => stream::bytes(reply),
    };
    let is_packed = reply.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-encoding"));
    if bytes.is_empty() || is_packed {
        return Vec::new();
    }
    if let Ok(tree) = xml::read_bytes(&bytes) {
        let fields = leaves(&tree, &Holder::Xml(index), path, "")
            .into_iter()
            .filter(|own| !own.at.ends_with("/@xmlns"));
        return fields.map(|field| Field { place: place.to_owned(), ..field }).collect();
    }
    let found: Vec<(Range<usize>, Json)> = match body::json::read(&bytes) {
        Ok(whole) => vec![(0..bytes.trim_ascii_end().len(), whole)],
        Err(_) => stream::records(&bytes).into_iter().map(|record| (record.span, record.value)).collect(),
    };
    if found.is_empty() {
        let whole = latin1(&bytes);
        // In an event stream, the first letter is framing.
        let others = other_texts(&whole).into_iter().take(1).map(Json::from).collect();
        let (path, place) = (path.to_owned(), place.to_owned());
        return vec![Field { path, place, holder: Holder::Bytes(index), at: String::new(), others }];
    }
    let is_list = found.len() > 1 || matches!(reply.content, Content::Events(_));
    let fields = found.into_iter().enumerate().flat_map(|(number, (range, value))| {
        let path = if is_list { format!("{path}/{number}") } else { path.to_owned() };
        leaves(&value, &Holder::Record(index, range), &path, "")
    });
    fields.map(|field| Field { place: place.to_owned(), ..field }).collect()
}

fn leaves(value: &Json, holder: &Holder, path: &str, place: &str) -> Vec<Field> {
    let is_leaf = |at: &str, inner: &Json| match inner {
        Json::Object(_) => false,
        Json::Array(items) => items.is_empty(),
        // A null input is no input, and a `$$ref` is the request's value and not the reply's.
        Json::Null => !at.is_empty(),
        _ => !at.ends_with("/$$ref"),
    };
    let field = |(at, inner): (String, &Json)| Field {
        path: format!("{path}{at}"),
        place: format!("{place}{at}"),
        holder: holder.clone(),
        others: others(inner),
        at,
    };
    places(value).into_iter().filter(|(at, inner)| is_leaf(at, inner)).map(field).collect()
}

impl Field {
    /// The operation with each other value in this field.
    pub fn variants<'a>(&'a self, operation: &'a Operation) -> impl Iterator<Item = Operation> + 'a {
        self.others.iter().filter_map(|other| self.variant(operation, other))
    }

    fn variant(&self, operation: &Operation, other: &Json) -> Option<Operation> {
        let mut variant = operation.clone();
        let put = |mut value: Json| {
            *value.at_mut(&self.at)? = other.clone();
            Some(value)
        };
        let pattern = |value: Json| Scope { version: 2, config: None }.pattern(&put(value)?).ok();
        if let Holder::Frame(index, step) = self.holder {
            let step = &mut variant.exchanges[index].websocket.as_mut()?[step];
            *step = FrameStep::Send(pattern(step.sent()?.to_json())?);
            return Some(variant);
        }
        let (Holder::Body(index) | Holder::Xml(index) | Holder::Record(index, _) | Holder::Bytes(index)) =
            self.holder
        else {
            // A scenario's first call is played with the operation's own input.
            let first = operation.steps.iter().position(|step| step.call().is_some());
            let input = match self.holder {
                Holder::Input(Some(step)) if Some(step) != first => match &mut variant.steps[step] {
                    Step::Call(call) => &mut call.input,
                    Step::Advance(_) => return None,
                },
                _ => &mut variant.input,
            };
            *input = put(input.clone())?;
            return Some(variant);
        };
        let content = &mut variant.exchanges[index].reply.content;
        match (&self.holder, &mut *content) {
            (Holder::Body(_), Content::Json(body)) => *body = pattern(body.to_json())?,
            (Holder::Xml(_), _) => {
                let tree = xml::read_bytes(&stream::bytes(&operation.exchanges[index].reply)).ok()?;
                set_bytes(content, xml::write(&put(tree)?).into());
            }
            (Holder::Record(_, range), _) => {
                let mut bytes = stream::bytes(&operation.exchanges[index].reply);
                let record = put(body::json::read(&bytes[range.clone()]).ok()?)?;
                bytes.splice(range.clone(), record.to_string().into_bytes());
                set_bytes(content, bytes);
            }
            _ => set_bytes(content, from_latin1(other.as_str()?)),
        }
        Some(variant)
    }
}

/// Chunks keep their delays and their lengths, and the last takes what is left.
fn set_bytes(content: &mut Content, mut bytes: Vec<u8>) {
    let (Content::Chunks(chunks) | Content::Events(chunks)) = content else {
        *content = Content::Bytes(sdk_parity_core::bytes::Bytes(bytes));
        return;
    };
    let count = chunks.len();
    for (number, Chunk { bytes: own, .. }) in chunks.iter_mut().enumerate() {
        let length = if number + 1 == count { bytes.len() } else { own.0.len().min(bytes.len()) };
        own.0 = bytes.drain(..length).collect();
    }
}
