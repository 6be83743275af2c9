//! Parts of an operation as a fixtures file spells them.

use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::fixture::{AttachmentKind, Chunk, Content, Fixtures, Operation, Reply, cases};
use sdk_parity_core::json::{Dialect, Json, Number, Object, outline};
use sdk_parity_core::pattern::Pattern;

/// The operation as it stands in the file, with its row of `cases` laid over it.
pub fn operation(fixtures: &Fixtures, operation: &Operation) -> Json {
    let text = &fixtures.source.text;
    let member = |own: outline::Child| {
        (own.key, Json::parse_as(&text[own.start..own.end], Dialect::Typed).unwrap_or_default())
    };
    let whole = Json::object(outline::children(text, operation.offset).map(member));
    let rows = whole.as_object().zip(whole.get("cases")).and_then(|(own, rows)| cases::rows(own, rows).ok());
    let row = rows.into_iter().flatten().find(|row| Some(&row.step) == operation.case.as_ref());
    row.map_or(whole, |row| row.operation)
}

pub fn input(operation: &Operation) -> Json {
    let mut input = Pattern::literal(&operation.input).to_json();
    for attachment in &operation.attachments {
        let marker = if attachment.kind == AttachmentKind::File { "$$file" } else { "$$bytes" };
        if let Some(value) = attachment.at.strip_prefix("/input").and_then(|at| input.at_mut(at)) {
            *value = Json::object([(marker, std::mem::take(value))]);
        }
    }
    input
}

/// The replies, with no wires.
pub fn exchanges(operation: &Operation) -> Json {
    operation.exchanges.iter().map(|exchange| Json::object([("reply", reply(&exchange.reply))])).collect()
}

fn reply(reply: &Reply) -> Json {
    let mut headers = sdk_parity_core::url::group(
        reply.headers.iter().map(|(name, own)| (name.clone(), own.to_json())).collect(),
        |_| false,
    );
    if matches!(reply.content, Content::Events(_))
        && !headers.keys().any(|name| name.eq_ignore_ascii_case("content-type"))
    {
        headers.insert("content-type".to_owned(), "text/event-stream".into());
    }
    let body = match &reply.content {
        Content::None => None,
        Content::Json(body) => Some(("body", body.to_json())),
        Content::Text(text) => Some(("body_text", text.to_json())),
        Content::Bytes(bytes) => Some(("body_base64", to_base64(&bytes.0).into())),
        Content::Chunks(chunks) | Content::Events(chunks) => {
            Some(("chunks", chunks.iter().map(chunk).collect()))
        }
    };
    let members = [
        reply
            .status
            .filter(|status| *status != 200 || reply.fault.is_some())
            .map(|status| ("status", usize::from(status).into())),
        (!headers.is_empty()).then_some(("headers", Json::Object(headers))),
        body,
        reply.fault.map(|fault| ("fault", format!("{fault:?}").to_lowercase().into())),
        delay(reply.delay_ms),
    ];
    Json::object(members.into_iter().flatten())
}

fn chunk(chunk: &Chunk) -> Json {
    let content = Json::from_bytes(&chunk.bytes.0);
    let Some((key, delay)) = delay(chunk.delay_ms) else { return content };
    let mut entries =
        content.as_object().cloned().unwrap_or_else(|| Object::from_iter([("text".to_owned(), content)]));
    entries.insert(key.to_owned(), delay);
    Json::Object(entries)
}

fn delay(milliseconds: u64) -> Option<(&'static str, Json)> {
    (milliseconds > 0).then(|| ("delay_ms", Json::Number(Number::from(milliseconds))))
}
