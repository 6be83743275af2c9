//! The fields of a form or a multipart body, read as their `encoding` says.

use super::Check;
use super::style::Style;
use crate::description::{entries, text};
use crate::schema::Shape;
use crate::sent::{Payload, Sent, Table};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{INVALID_BODY, UNDESCRIBED};

impl<'a> Check<'a, '_> {
    /// The object that the fields stand for.
    pub(super) fn form(&mut self, media: &'a Json, shape: &Shape<'a>, table: &Table, sent: &Sent) -> Pattern {
        let (names, encoding) = (shape.names(), |name: &str| media.get("encoding")?.get(name));
        let is_deep = |name: &str| encoding(name).is_some_and(|own| Style::of(own, true).is_deep());
        for name in table.values.keys().filter(|own| !names.contains(own.as_str())) {
            if let Some((bare, _)) =
                name.split_once('[').filter(|(bare, _)| names.contains(bare) && !is_deep(bare))
            {
                // No `style` says how to put brackets in the name of a part, and many servers want them.
                let rule = if matches!(sent.body, Payload::Form(_)) { INVALID_BODY } else { UNDESCRIBED };
                let message = format!(
                    "the body's field `{bare}` is sent with brackets, and its `encoding` is not `deepObject`"
                );
                self.report(rule, &pointer::join("/body", bare), message);
            }
        }
        let mut body = table.nested(&names);
        let (Pattern::Object(fields) | Pattern::Partial(fields)) = &mut body else { return body };
        for (name, encoding) in entries(media.get("encoding")) {
            let (member, at, style) =
                (shape.member(name), pointer::join("/body", name), Style::of(encoding, true));
            let is_styled =
                ["style", "explode", "allowReserved"].iter().any(|key| encoding.get(key).is_some());
            if is_styled && style.spreads() && member.may_be("object") && !fields.contains_key(name) {
                let own = member.names().into_iter().filter(|own| !names.contains(own));
                let own = Vec::from_iter(own.filter_map(|own| fields.shift_remove_entry(own)));
                fields.extend(
                    (!own.is_empty()).then(|| (name.clone(), Pattern::Object(own.into_iter().collect()))),
                );
            }
            let Some(value) = fields.get_mut(name) else { continue };
            let is_json = text(encoding, "contentType").is_some_and(|own| own.contains("json"));
            let readings = match value.as_str().map(Json::parse) {
                _ if is_styled => style.readings(name, &member, value, &sent.pieces),
                Some(Ok(parsed)) if is_json => {
                    Ok(vec![Pattern::Encoded(Box::new(Pattern::literal(&parsed)))])
                }
                _ => continue,
            };
            match readings {
                Ok(all) => {
                    let fits = |own: &&Pattern| {
                        let mut schemas = shape.schemas_of(name).into_iter();
                        schemas.any(|schema| {
                            self.text_breaches(schema, std::slice::from_ref(own), name).is_empty()
                        })
                    };
                    *value = all.iter().find(fits).unwrap_or(&all[0]).clone();
                }
                Err(why) => self.report(INVALID_BODY, &at, format!("the body's field `{name}` {why}")),
            }
        }
        body
    }
}
