//! Makes one value of an input into the argument that a type asks for.

use super::Binder;
use crate::requests::Argument;
use crate::types::{Definition, Field, Form, Native, NativeKind, Type};
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::json::{Json, Map, Number, Object, pointer};
use sdk_parity_core::observation::special::is_same_time;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::{is_same_name, named};

/// How badly a value fits, by which a union's variant or an overload is chosen. A value that fits no type
/// is still passed as it is: to refuse it is the SDK's part.
pub(super) mod cost {
    /// It fits, but another variant may say more about it.
    pub const UNTYPED: u64 = 1;
    /// It fits, and a plain value would be better.
    pub const BUILT: u64 = 2;
    /// Below this, what is inside a value does not count for the value.
    pub const MISFIT: u64 = 10;
    pub const UNKNOWN_KEY: u64 = 100;
    pub const MISSING_KEY: u64 = 1_000;
    pub const OTHER_LITERAL: u64 = 100_000;
    pub const OTHER_TYPE: u64 = 10_000_000;
    pub const IMPOSSIBLE: u64 = 1_000_000_000;
}

pub(super) struct Value {
    pub argument: Argument,
    pub cost: u64,
    /// What it must be when it is read back, under its wire names.
    pub expected: Pattern,
    pub read_back: Vec<(String, Pattern)>,
    /// Why it cannot be made faithfully.
    pub failure: Option<String>,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub path: &'a str,
    /// Only the outermost model is read back.
    pub is_in_model: bool,
    /// Wrappers in a row, which a type that wraps itself would make endless.
    pub wrappers: usize,
}

impl<'a> Place<'a> {
    pub fn at(path: &'a str) -> Place<'a> {
        Place { path, is_in_model: false, wrappers: 0 }
    }
}

impl Value {
    pub fn made(argument: Argument, cost: u64) -> Value {
        Value { argument, cost, expected: Pattern::Any, read_back: Vec::new(), failure: None }
    }

    pub fn plain(value: &Json, cost: u64) -> Value {
        Value { expected: Pattern::literal(value), ..Value::made(Argument::Plain(value.clone()), cost) }
    }

    pub fn native(r#type: &Native, value: Json, cost: u64) -> Value {
        Value::made(Argument::Native { r#type: r#type.clone(), value }, cost)
    }

    fn impossible(at: Place, why: &str) -> Value {
        Value { failure: Some(format!("{} {why}", at.path)), ..Value::plain(&Json::Null, cost::IMPOSSIBLE) }
    }

    /// Takes over what a part of it has found. A misfit counts for less, the deeper it lies.
    pub fn absorb(&mut self, part: Value) -> (Argument, Pattern) {
        self.cost += if part.cost < cost::MISFIT { 0 } else { part.cost.isqrt().isqrt().max(cost::MISFIT) };
        self.read_back.extend(part.read_back);
        self.failure = self.failure.take().or(part.failure);
        (part.argument, part.expected)
    }
}

/// The field that a key stands for; an error if that could be several.
pub(super) fn field_for<'a>(
    key: &str,
    fields: impl Iterator<Item = &'a Field> + Clone,
) -> Result<Option<&'a Field>, String> {
    let found = named(key, fields.clone().flat_map(Field::names));
    let mut owners = fields.clone().filter(|field| field.names().any(|name| found.contains(&name)));
    match (owners.next(), owners.next()) {
        (Some(one), Some(other)) if found != [key] => {
            Err(format!("could be `{}` or `{}`", one.name, other.name))
        }
        // A key that is one field's wire name and another's own name is taken as on the wire.
        (Some(_), Some(_)) => Ok(fields.clone().find(|field| field.names().last() == Some(key))),
        // Generators put this before a name that their language reserves.
        (None, _) => Ok(fields
            .clone()
            .find(|field| field.name.strip_prefix("var_").is_some_and(|own| is_same_name(own, key)))),
        (only, None) => Ok(only),
    }
}

impl<'a> Binder<'a> {
    pub(super) fn value(&self, value: &Json, of: &'a Type, at: Place) -> Value {
        let variants = self.variants(of, false).into_iter().map(|own| self.variant(value, own, at));
        variants.min_by_key(|own| own.cost).unwrap_or_else(|| self.variant(value, &Type::Any, at))
    }

    fn variant(&self, value: &Json, of: &'a Type, at: Place) -> Value {
        let misfit = |cost| Value { cost, ..self.variant(value, &Type::Any, at) };
        let definition =
            if let Type::Named(id) = of { self.definition(id).map(|own| (id, own)) } else { None };
        if let Some((id, own)) =
            definition.filter(|(_, own)| own.form == Form::Wrapper && *value != Json::Null)
        {
            if at.wrappers > 8 {
                return misfit(cost::IMPOSSIBLE);
            }
            let inner =
                self.value(value, &own.inner, Place { is_in_model: true, wrappers: at.wrappers + 1, ..at });
            let argument = Argument::Wrapper {
                id: id.clone(),
                value: Box::new(inner.argument),
                read_back: !at.is_in_model,
            };
            return read_back(Value { argument, cost: inner.cost + cost::BUILT, ..inner }, at);
        }
        if let Some(attachment) = self.input.attachments.iter().find(|own| own.at == at.path) {
            return self.attachment(value, attachment.kind, of);
        }
        match (of, value) {
            (Type::Any | Type::Integer | Type::Number, Json::Number(number))
                if self.input.rounds_integers && number.is_big_integer() =>
            {
                big_integer(number, of, at)
            }
            (Type::Any, Json::Array(items)) => {
                self.list(items, |_| &Type::Any, Argument::List, cost::UNTYPED, at)
            }
            (Type::Any, Json::Object(entries)) => self.map(entries, &Type::Any, at),
            (Type::Any, _) => Value::plain(value, cost::UNTYPED),
            (Type::Null, Json::Null)
            | (Type::Boolean, Json::Bool(_))
            | (Type::Number, Json::Number(_))
            | (Type::String, Json::String(_)) => Value::plain(value, 0),
            (Type::Integer, Json::Number(number)) if number.is_integer() => Value::plain(value, 0),
            (Type::Literal(own), _) if own == value => Value::plain(value, 0),
            (Type::Literal(own), _) if own.kind() == value.kind() => misfit(cost::OTHER_LITERAL),
            (Type::List(item), Json::Array(items)) => self.list(items, |_| item, Argument::List, 0, at),
            (Type::Set(item), Json::Array(items)) => {
                Value { expected: Pattern::Any, ..self.list(items, |_| item, Argument::Set, cost::BUILT, at) }
            }
            (Type::Tuple(all), Json::Array(items)) if all.len() == items.len() => {
                self.list(items, |index| &all[index], Argument::Tuple, cost::UNTYPED, at)
            }
            (Type::Map(item), Json::Object(entries)) => self.map(entries, item, at),
            (Type::Native(native), _) => {
                self.native(value, native, at).unwrap_or_else(|| misfit(cost::OTHER_TYPE))
            }
            _ => match (definition, value) {
                (Some((id, own)), _) if own.form == Form::Enum => {
                    member(id, own, value).unwrap_or_else(|| misfit(cost::OTHER_LITERAL))
                }
                (Some((id, own)), Json::Object(entries)) => self.object(entries, id, own, at),
                _ => misfit(cost::OTHER_TYPE),
            },
        }
    }

    fn part(&self, value: &Json, of: &'a Type, step: &str, at: Place) -> Value {
        self.value(value, of, Place { path: &pointer::join(at.path, step), wrappers: 0, ..at })
    }

    fn list(
        &self,
        items: &[Json],
        of: impl Fn(usize) -> &'a Type,
        make: fn(Vec<Argument>) -> Argument,
        cost: u64,
        at: Place,
    ) -> Value {
        let mut whole = Value::made(Argument::Omitted, cost);
        let parts = items
            .iter()
            .enumerate()
            .map(|(index, item)| whole.absorb(self.part(item, of(index), &index.to_string(), at)));
        let (arguments, expected) = parts.unzip();
        Value { argument: collapsed(make(arguments)), expected: Pattern::Array(expected), ..whole }
    }

    /// Users' data, whose keys are never renamed.
    fn map(&self, entries: &Object, of: &'a Type, at: Place) -> Value {
        let mut whole = Value::made(Argument::Omitted, cost::UNTYPED);
        let part = |(key, item): (&String, &Json)| {
            let (argument, expected) = whole.absorb(self.part(item, of, key, at));
            ((key.clone(), argument), (key.clone(), expected))
        };
        let (arguments, expected) = entries.iter().map(part).unzip();
        Value {
            argument: collapsed(Argument::Object(arguments)),
            expected: Pattern::Object(expected),
            ..whole
        }
    }

    fn object(&self, entries: &Object, id: &str, of: &'a Definition, at: Place) -> Value {
        let is_model = of.form == Form::Model;
        let inside = Place { is_in_model: at.is_in_model || is_model, ..at };
        // Beside the fields of a plain object, other keys are users' data, which must keep their spelling.
        let keeps_spelling =
            !is_model && of.extra.is_some() && of.extra_field.is_none() && at.path != "/input";
        let mut placed = Vec::new();
        for (key, item) in entries {
            let field = match field_for(key, of.fields.iter()) {
                Ok(field) => field.filter(|own| !keeps_spelling || own.names().any(|name| name == key)),
                Err(why) => return Value::impossible(at, &format!("has the key `{key}`, which {why}")),
            };
            // A discriminator that differs rules this variant out, and the rest need not be looked at.
            if field.is_some_and(|own| self.is_other_literal(item, &own.r#type)) {
                placed.insert(0, (key, item, field, true));
            } else {
                placed.push((key, item, field, false));
            }
        }
        let mut whole = Value::made(Argument::Omitted, if is_model { cost::BUILT } else { 0 });
        let is_ruled_out = placed.first().is_some_and(|(.., differs)| *differs);
        let is_given =
            |field: &Field| placed.iter().any(|(_, _, own, _)| own.is_some_and(|own| own.name == field.name));
        whole.cost +=
            cost::MISSING_KEY * of.fields.iter().filter(|own| own.required && !is_given(own)).count() as u64;
        whole.cost += if is_ruled_out { cost::OTHER_LITERAL } else { 0 };
        // Fields first, as the binding walks them.
        placed.sort_by_key(|(key, _, field, _)| (is_model && field.is_none(), entries.get_index_of(*key)));
        let (mut fields, mut extra, mut expected) = (Map::default(), Map::default(), Map::default());
        let has_own_place = is_model || of.extra_field.is_some();
        for (key, item, field, _) in placed {
            let declared = field.map(|own| &own.r#type).or(of.extra.as_ref());
            let part = self.part(
                item,
                declared.filter(|_| !is_ruled_out || is_model).unwrap_or(&Type::Any),
                key,
                inside,
            );
            let (argument, pattern) = whole.absorb(part);
            whole.cost += match (field, declared) {
                (Some(_), _) => 0,
                (None, Some(_)) => cost::MISFIT,
                (None, None) => cost::UNKNOWN_KEY,
            };
            expected.insert(field.and_then(|own| own.names().last()).unwrap_or(key).to_owned(), pattern);
            let table = if field.is_none() && has_own_place { &mut extra } else { &mut fields };
            if table.insert(field.map_or(key, |own| &own.name).clone(), argument).is_some() {
                return Value::impossible(at, &format!("gives `{key}` twice, in two spellings"));
            }
        }
        whole.expected = Pattern::Partial(expected);
        if is_model {
            let argument = Argument::Model { id: id.to_owned(), fields, extra, read_back: !at.is_in_model };
            return read_back(Value { argument, ..whole }, at);
        }
        let holder = of.extra_field.clone().filter(|_| !extra.is_empty());
        fields.extend(holder.map(|name| (name, collapsed(Argument::Object(extra)))));
        Value { argument: collapsed(Argument::Object(fields)), ..whole }
    }

    /// Whether the type allows one value alone, as a discriminator does, and this is another.
    fn is_other_literal(&self, value: &Json, of: &'a Type) -> bool {
        let mut variants = self.variants(of, false);
        variants.retain(|own| **own != Type::Null);
        *value != Json::Null
            && match variants[..] {
                [Type::Literal(only)] => only != value,
                [Type::Named(id)] => {
                    self.definition(id).is_some_and(|own| own.members.len() == 1 && own.members[0] != *value)
                }
                _ => false,
            }
    }

    /// None if the value cannot stand for one of that kind.
    fn native(&self, value: &Json, of: &Native, at: Place) -> Option<Value> {
        let text = match value {
            Json::Number(number) => number.as_str(),
            other => other.as_str()?,
        };
        let number =
            Json::parse(text).ok().and_then(|own| if let Json::Number(own) = own { Some(own) } else { None });
        let is_time = |text: &str| is_same_time(text, text, 0);
        let fits = match of.kind {
            NativeKind::Decimal => number.is_some(),
            NativeKind::BigInteger => {
                number.is_some() && text.trim_start_matches('-').bytes().all(|own| own.is_ascii_digit())
            }
            _ if value.as_str().is_none() => false,
            NativeKind::Date => text.len() == 10 && is_time(text),
            NativeKind::DateTime => is_time(text),
            NativeKind::Time => is_time(&format!("2000-01-01T{text}")),
            NativeKind::Uuid => {
                text.len() == 36 && text.bytes().all(|own| own.is_ascii_hexdigit() || own == b'-')
            }
            NativeKind::Url => text.contains("://"),
            NativeKind::Bytes => {
                return Some(Value::native(
                    of,
                    Json::object([("base64", to_base64(text.as_bytes()).into())]),
                    cost::MISFIT,
                ));
            }
            NativeKind::File | NativeKind::Stream | NativeKind::Path | NativeKind::Signal => false,
        };
        let fraction =
            text.split_once('.').map_or("", |(_, rest)| rest).bytes().take_while(u8::is_ascii_digit);
        let kept = if self.input.rounds_integers { 3 } else { 6 };
        if fits && of.kind == NativeKind::DateTime && fraction.skip(kept).any(|digit| digit != b'0') {
            return Some(Value::impossible(
                at,
                &format!("is a time with more than the {kept} digits that a date keeps"),
            ));
        }
        // A day alone is better a date than a date and time.
        let is_day = of.kind == NativeKind::DateTime && text.len() == 10;
        fits.then(|| Value::native(of, text.into(), cost::BUILT + u64::from(is_day)))
    }
}

fn big_integer(number: &Number, of: &Type, at: Place) -> Value {
    let text = number.as_str();
    match of {
        Type::Any => Value::native(
            &Native { kind: NativeKind::BigInteger, class: String::new() },
            text.into(),
            cost::BUILT,
        ),
        _ if text.parse::<f64>().is_ok_and(|double| double.to_string() == text) => {
            Value::plain(&Json::Number(number.clone()), cost::MISFIT)
        }
        _ => Value::impossible(at, "is an integer that the SDK's number cannot hold"),
    }
}

fn member(id: &str, of: &Definition, value: &Json) -> Option<Value> {
    let (name, _) = of.members.iter().find(|(_, own)| *own == value)?;
    Some(Value {
        argument: Argument::Member { id: id.to_owned(), name: name.clone() },
        ..Value::plain(value, cost::BUILT)
    })
}

fn read_back(mut value: Value, at: Place) -> Value {
    value.read_back.extend((!at.is_in_model).then(|| (at.path.to_owned(), value.expected.clone())));
    value
}

/// A list or an object of plain values is one plain value.
fn collapsed(argument: Argument) -> Argument {
    let is_plain = |own: &Argument| matches!(own, Argument::Plain(_));
    let json = |own| if let Argument::Plain(value) = own { value } else { Json::Null };
    match argument {
        Argument::List(items) if items.iter().all(is_plain) => {
            Argument::Plain(items.into_iter().map(json).collect())
        }
        Argument::Object(fields) if fields.values().all(is_plain) => {
            Argument::Plain(Json::object(fields.into_iter().map(|(key, own)| (key, json(own)))))
        }
        other => other,
    }
}
