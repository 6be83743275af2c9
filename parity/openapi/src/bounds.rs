//! The schema of an operation's input, from the schemas of what its fields become on the wire.

use crate::description::{Description, Endpoint};
use crate::route::Router;
use crate::schema::{Direction, Shape, Translator, Validators};
use crate::sent::Sent;
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::json::tree::as_text;
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::fold;
use std::sync::Arc;

/// A parameter, a field of the body, or the body itself.
struct Slot<'a> {
    name: &'a str,
    location: &'a str,
    schema: &'a Json,
    is_required: bool,
    /// What the seed sends there.
    value: Option<Json>,
}

struct Binder<'a, 'b> {
    slots: Vec<Slot<'a>>,
    operation: &'b Operation,
    translator: Translator<'a>,
    validators: &'b mut Validators<'a>,
}

/// Gives each selected operation that has no `input_schema` one from the description. `observe` tells
/// the first request of one that has no wire. Gives the names of those that stay without.
pub fn bound_inputs(
    description: &Description,
    fixtures: &mut Fixtures,
    selected: &[usize],
    mut observe: impl FnMut(&Operation) -> Option<sdk_parity_core::observation::Request>,
) -> Vec<String> {
    let router = Router::new(description, Some(fixtures));
    let mut validators = Validators::new(description);
    let mut unbound = Vec::new();
    for index in selected {
        let operation = &mut fixtures.operations[*index];
        if operation.input_schema.is_some() || operation.input.as_object().is_some_and(Object::is_empty) {
            continue;
        }
        let wire = operation.exchanges.iter().find_map(|exchange| exchange.wire.as_ref());
        let sent = wire
            .map(|wire| Sent::of_wire(wire, ""))
            .or_else(|| Some(Sent::of_request(&observe(operation)?, operation)));
        let schema = sent.and_then(|sent| {
            let route = router.route(&sent).ok()?;
            let slots = slots(description, &router.endpoints[route.endpoint], &route, &sent);
            let translator = Translator::new(description, Direction::Request);
            let mut binder = Binder { slots, operation, translator, validators: &mut validators };
            let root = binder.bind(None, &operation.input, "/input")?;
            Some(Arc::new(binder.translator.finish(root)))
        });
        unbound.extend(schema.is_none().then(|| operation.name.clone()));
        operation.input_schema = schema;
    }
    unbound
}

fn slots<'a>(
    description: &'a Description,
    endpoint: &Endpoint<'a>,
    route: &crate::route::Route,
    sent: &Sent,
) -> Vec<Slot<'a>> {
    let parameters = description.parameters(endpoint);
    let mut all = Vec::new();
    for parameter in &parameters {
        let value = parameter.value_in(description, &parameters, route, sent).as_ref().map(Pattern::to_json);
        let (name, location, is_required) = (parameter.name, parameter.location, parameter.is_required);
        all.extend(parameter.schema.map(|schema| Slot { name, location, schema, is_required, value }));
    }
    let body = sent
        .body
        .structure(&Shape::of(description, description.body_schemas(endpoint)))
        .as_ref()
        .map(Pattern::to_json);
    for schema in description.body_schemas(endpoint).into_iter().take(1) {
        let shape = Shape::of(description, [schema]);
        for name in shape.names().into_iter().filter(|name| !shape.member(name).has_flag("readOnly")) {
            let value = body.as_ref().and_then(|body| body.get(name)).cloned();
            let slot = |schema| Slot {
                name,
                location: "field",
                schema,
                is_required: shape.requires(name),
                value: value.clone(),
            };
            all.extend(shape.schemas_of(name).into_iter().map(slot));
        }
        all.push(Slot { name: "", location: "body", schema, is_required: true, value: body.clone() });
    }
    all
}

impl<'a> Binder<'a, '_> {
    /// The schema for this part of the input; none if nothing in it is described.
    fn bind(&mut self, key: Option<&str>, value: &Json, at: &str) -> Option<Json> {
        if self.operation.attachments.iter().any(|attachment| attachment.at == at) {
            return None;
        }
        if let Some(slot) = self.slot_for(key, value) {
            return Some(self.translator.schema(self.slots[slot].schema));
        }
        let (mut properties, mut required, mut locations) = (Object::default(), Vec::new(), Vec::new());
        for (name, member) in value.as_object()? {
            let slot = self.slot_for(Some(name), member).map(|slot| &self.slots[slot]);
            required.extend(slot.filter(|slot| slot.is_required).map(|_| Json::from(name.as_str())));
            locations.push(slot.filter(|slot| slot.name == name).map(|slot| slot.location));
            properties.extend(
                self.bind(Some(name), member, &pointer::join(at, name)).map(|schema| (name.clone(), schema)),
            );
        }
        // An object of options under the API's own names takes the other options too.
        locations.dedup();
        if let (Some(_), [Some(location)]) = (key, &locations[..]) {
            for slot in self.slots.iter().filter(|slot| slot.location == *location && slot.value.is_none()) {
                properties.entry(slot.name.to_owned()).or_insert_with(|| self.translator.schema(slot.schema));
            }
        }
        let keywords = [("type", "object".into()), ("required", Json::Array(required))];
        (!properties.is_empty())
            .then(|| Json::object(keywords.into_iter().chain([("properties", Json::Object(properties))])))
    }

    /// The slot that has this name, or else the only one that holds this value; its schema must allow
    /// the value, which the SDK may convert otherwise.
    fn slot_for(&mut self, key: Option<&str>, value: &Json) -> Option<usize> {
        let holds = |slot: &Slot| {
            slot.value.as_ref().is_some_and(|own| {
                own == value || as_text(value).is_some_and(|text| own.as_str() == Some(&text))
            })
        };
        let indices = |test: &dyn Fn(&Slot) -> bool| {
            Vec::from_iter((0..self.slots.len()).filter(|index| test(&self.slots[*index])))
        };
        let mut named = indices(&|slot| key.is_some_and(|key| fold(key) == fold(slot.name)));
        named.sort_by_key(|index| !holds(&self.slots[*index]));
        let holding = Some(indices(&holds)).filter(|holding| holding.len() == 1).unwrap_or_default();
        named
            .into_iter()
            .chain(holding)
            .find(|index| self.validators.allows(self.slots[*index].schema, Direction::Request, value))
    }
}
