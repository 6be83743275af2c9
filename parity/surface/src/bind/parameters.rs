//! Decides which parameter each input goes to. An input that reaches none is a failure, and never dropped.

use super::values::{Place, Value, cost, field_for};
use super::{Binder, Bound};
use crate::requests::Argument;
use crate::types::{Definition, Field, NativeKind, Passing, Type};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::observation::{Crash, CrashKind};
use sdk_parity_core::text::{count, fold, suggest};

/// How the name of a parameter ends that takes the call's data as one object.
const DATA_NAMES: [&str; 16] = [
    "body",
    "data",
    "params",
    "parameters",
    "payload",
    "options",
    "opts",
    "input",
    "request",
    "args",
    "fields",
    "attributes",
    "query",
    "props",
    "json",
    "kwargs",
];

/// Whether a parameter of this name takes the call's data as one object.
pub fn is_named_for_data(written: &str) -> bool {
    let name = fold(written);
    let is_for_transport = written.starts_with('_') || name.starts_with("extra") || name == "requestoptions";
    DATA_NAMES.iter().any(|own| name.ends_with(own)) && !is_for_transport && !name.ends_with("metadata")
}

pub(super) struct Attempt {
    pub cost: u64,
    pub bound: Result<Bound, Crash>,
}

/// What one parameter is given.
#[derive(Clone, Default)]
enum Given<'a> {
    #[default]
    Nothing,
    /// A value, and its place in the input.
    One(&'a Json, String),
    /// Further arguments, each with its keyword or position.
    Many(Vec<(String, &'a Json)>),
    /// Keys of the input, as one object.
    Keys(Object),
}

type Placed<'a> = Result<Vec<Given<'a>>, (usize, String)>;

impl<'a> Binder<'a> {
    pub(super) fn attempts(&self, method: &str, parameters: &'a [Field]) -> Vec<Attempt> {
        let placings = match &self.input.value {
            Json::Object(entries) => {
                // A key with the name of the body's parameter may be a field of that body.
                let is_named = |own: &&Field| {
                    entries
                        .keys()
                        .any(|key| field_for(key, [*own].into_iter()).is_ok_and(|own| own.is_some()))
                };
                let bodies = parameters
                    .iter()
                    .filter(is_named)
                    .filter(|own| self.takes_any_keys(own) || !self.objects(own).is_empty());
                [None]
                    .into_iter()
                    .chain(bodies.map(Some))
                    .map(|body| self.by_name(entries, parameters, body))
                    .collect()
            }
            Json::Array(items) => vec![by_position(
                items.iter().enumerate().map(|(index, item)| (index.to_string(), item)),
                parameters,
            )],
            single => vec![by_position([(String::new(), single)].into_iter(), parameters)],
        };
        let attempt = |(index, placed): (usize, Placed)| match placed
            .and_then(|given| self.arguments(method, parameters, given))
        {
            Ok(attempt) => {
                Attempt { cost: attempt.cost + if index > 0 { cost::MISFIT } else { 0 }, ..attempt }
            }
            Err((unplaced, why)) => Attempt {
                cost: cost::IMPOSSIBLE * (1000 + unplaced as u64),
                bound: Err(Crash::new(CrashKind::MissingParameter, format!("`{method}` {why}"))),
            },
        };
        placings.into_iter().enumerate().map(attempt).collect()
    }

    /// `body` is a parameter that is not to be given a key of its own name.
    fn by_name(&self, entries: &'a Object, parameters: &'a [Field], body: Option<&Field>) -> Placed<'a> {
        let mut given = vec![Given::Nothing; parameters.len()];
        let position =
            |field: &Field| parameters.iter().position(|own| std::ptr::eq(own, field)).unwrap_or(0);
        let nameable = parameters.iter().filter(|own| own.passing != Passing::Keywords && Some(*own) != body);
        let mut rest = Vec::new();
        for (key, value) in entries {
            let found = match self.input.positional.iter().position(|own| own == key) {
                Some(at) => Some(
                    (parameters.get(at).filter(|own| own.passing != Passing::Keywords))
                        .ok_or((1, format!("has no parameter for `{key}` in place {}", at + 1)))?,
                ),
                None => field_for(key, nameable.clone())
                    .map_err(|why| (1, format!("cannot take `{key}`, which {why}")))?,
            };
            match found.map(|field| &mut given[position(field)]) {
                Some(slot @ Given::Nothing) => *slot = Given::One(value, pointer::join("/input", key)),
                Some(_) => return Err((1, format!("is given `{key}` twice, in two spellings"))),
                None => rest.push((key, value)),
            }
        }
        let is_free =
            |given: &[Given], at: usize| parameters[at].is_single() && !matches!(given[at], Given::One(..));
        let free: Vec<usize> = (0..parameters.len()).filter(|at| is_free(&given, *at)).collect();
        let add = |slot: &mut Given, key: &String, value: &Json| match slot {
            Given::Keys(keys) => _ = keys.insert(key.clone(), value.clone()),
            _ => *slot = Given::Keys([(key.clone(), value.clone())].into_iter().collect()),
        };
        rest.retain(|(key, value)| {
            let has_field = |own: &Definition| field_for(key, own.fields.iter()) != Ok(None);
            let holder = free.iter().find(|at| self.objects(&parameters[**at]).into_iter().any(has_field));
            holder.map(|at| add(&mut given[*at], key, value)).is_none()
        });
        let is_begun = |at: usize| matches!(given[at], Given::Keys(_)) && self.is_open(&parameters[at]);
        let open = free.iter().copied().find(|at| is_begun(*at) || self.takes_any_keys(&parameters[*at]));
        let keywords = parameters.iter().position(|own| own.passing == Passing::Keywords);
        match (open, keywords) {
            _ if rest.is_empty() => {}
            (Some(at), _) if keywords.is_none() || parameters[at].required => {
                rest.iter().for_each(|(key, value)| add(&mut given[at], key, value))
            }
            (_, Some(at)) => {
                given[at] = Given::Many(rest.into_iter().map(|(key, value)| (key.clone(), value)).collect())
            }
            _ => {
                let fields =
                    free.iter().flat_map(|at| self.objects(&parameters[*at])).flat_map(|own| &own.fields);
                let names = parameters
                    .iter()
                    .chain(fields)
                    .map(|own| own.name.as_str())
                    .filter(|name| !name.starts_with('_'));
                let help = suggest(rest[0].0, names).map(|help| format!("; {help}")).unwrap_or_default();
                let keys: Vec<&str> = rest.iter().map(|(key, _)| key.as_str()).collect();
                return Err((keys.len(), format!("has no parameter for `{}`{help}", keys.join("`, `"))));
            }
        }
        Ok(given)
    }

    /// The objects with fields that a parameter can be.
    fn objects(&self, parameter: &'a Field) -> Vec<&'a Definition> {
        let definition = |own: &'a Type| if let Type::Named(id) = own { self.definition(id) } else { None };
        self.variants(&parameter.r#type, true)
            .into_iter()
            .filter_map(definition)
            .filter(|own| own.members.is_empty())
            .collect()
    }

    /// Whether it can be an object with keys that it does not name.
    fn is_open(&self, parameter: &'a Field) -> bool {
        self.variants(&parameter.r#type, true).iter().any(|own| matches!(own, Type::Map(_)))
            || self.objects(parameter).iter().any(|own| own.extra.is_some())
    }

    /// Whether inputs that nothing names may go here. A misspelled input must not end up in `metadata`,
    /// or among the options of the transport.
    fn takes_any_keys(&self, parameter: &'a Field) -> bool {
        let is_for_data = is_named_for_data(&parameter.name);
        let is_untyped = self.variants(&parameter.r#type, true).contains(&&Type::Any);
        (self.is_open(parameter) && parameter.required)
            || (is_for_data && (is_untyped || self.is_open(parameter)))
    }

    fn arguments(
        &self,
        method: &str,
        parameters: &'a [Field],
        given: Vec<Given>,
    ) -> Result<Attempt, (usize, String)> {
        let has_rest = parameters
            .iter()
            .zip(&given)
            .any(|(own, given)| own.passing == Passing::Rest && !matches!(given, Given::Nothing));
        let (mut bound, mut in_keywords) = (Bound::default(), Vec::new());
        let (mut total, mut failure, mut needs_signal) = (0, None, self.input.is_interruptible);
        for (parameter, given) in parameters.iter().zip(given) {
            let of = &parameter.r#type;
            let value = |value: &Json, at: &str| self.value(value, of, Place::at(at));
            let mut values: Vec<(String, Value)> = match given {
                Given::One(Json::Array(items), at) if parameter.passing == Passing::Rest => items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| (String::new(), value(item, &format!("{at}/{index}"))))
                    .collect(),
                Given::One(own, at) => vec![(parameter.name.clone(), value(own, &at))],
                Given::Many(all) => all
                    .into_iter()
                    .map(|(key, own)| (value(own, &pointer::join("/input", &key)), key))
                    .map(|(own, key)| (key, own))
                    .collect(),
                Given::Keys(keys) => vec![(parameter.name.clone(), value(&Json::Object(keys), "/input"))],
                Given::Nothing if !parameter.required || !parameter.is_single() => Vec::new(),
                Given::Nothing if self.takes_any_keys(parameter) || !self.objects(parameter).is_empty() => {
                    vec![(parameter.name.clone(), value(&Json::Object(Object::default()), "/input"))]
                }
                Given::Nothing => {
                    return Err((0, format!("needs `{}`, and the input has none", parameter.name)));
                }
            };
            needs_signal = needs_signal && !self.add_signal(parameter, &mut values);
            let is_positional = match parameter.passing {
                Passing::Positional | Passing::Rest => true,
                Passing::Either => has_rest,
                Passing::Keyword | Passing::Keywords => false,
            };
            bound.positional.extend((is_positional && values.is_empty()).then_some(Argument::Omitted));
            for (name, own) in values {
                (total, failure) = (total + own.cost, failure.or(own.failure));
                if is_positional {
                    bound.positional.push(own.argument);
                    bound.read_back.extend(own.read_back);
                } else {
                    bound.keywords.insert(name, own.argument);
                    in_keywords.extend(own.read_back);
                }
            }
        }
        while bound.positional.pop_if(|own| *own == Argument::Omitted).is_some() {}
        bound.read_back.extend(in_keywords);
        let cannot = |why| {
            Crash::new(
                CrashKind::Argument,
                format!("sdk-parity cannot build the arguments of `{method}`: {why}"),
            )
        };
        Ok(Attempt { cost: total, bound: failure.map_or(Ok(bound), |why| Err(cannot(why))) })
    }

    /// Gives the signal of a cancellation to this parameter or its field, and tells whether it has a place.
    fn add_signal(&self, parameter: &'a Field, values: &mut Vec<(String, Value)>) -> bool {
        let signal = |of: &'a Type| {
            self.variants(of, false).into_iter().find_map(|own| match own {
                Type::Native(own) if own.kind == NativeKind::Signal => {
                    Some(Value::native(own, Json::Null, 0))
                }
                _ => None,
            })
        };
        if let Some(own) = signal(&parameter.r#type) {
            *values = vec![(parameter.name.clone(), own)];
            return true;
        }
        let mut fields = self.objects(parameter).into_iter().flat_map(|own| &own.fields);
        let Some((name, own)) = fields.find_map(|field| Some((&field.name, signal(&field.r#type)?))) else {
            return false;
        };
        if values.is_empty() {
            values.push((parameter.name.clone(), Value::made(Argument::Object(Default::default()), 0)));
        }
        let holder = &mut values[0].1.argument;
        if let Argument::Plain(Json::Object(entries)) = holder {
            *holder =
                Argument::Object(entries.drain(..).map(|(key, item)| (key, Argument::Plain(item))).collect());
        }
        let (Argument::Object(fields) | Argument::Model { fields, .. }) = holder else { return false };
        fields.insert(name.clone(), own.argument);
        true
    }
}

/// Each value comes with its step in the input; an input that is one value has none.
fn by_position<'a>(mut values: impl Iterator<Item = (String, &'a Json)>, parameters: &[Field]) -> Placed<'a> {
    let give = |parameter: &Field| match parameter.passing {
        Passing::Positional | Passing::Either => values.next().map_or(Given::Nothing, |(step, value)| {
            Given::One(value, if step.is_empty() { "/input".to_owned() } else { format!("/input/{step}") })
        }),
        Passing::Rest => Some(values.by_ref().collect::<Vec<_>>())
            .filter(|all| !all.is_empty())
            .map_or(Given::Nothing, Given::Many),
        Passing::Keyword | Passing::Keywords => Given::Nothing,
    };
    let given = parameters.iter().map(give).collect();
    match values.count() {
        0 => Ok(given),
        left => Err((left, format!("has no parameter for the last {} of the input", count(left, "value")))),
    }
}
