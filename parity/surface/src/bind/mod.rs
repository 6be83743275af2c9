//! Binds an input to the parameters of a method: which overload, which value where, and in what form.

mod files;
mod parameters;
mod values;

pub use parameters::is_named_for_data;

use crate::requests::Argument;
use crate::types::{Definition, Definitions, Form, Signature, Type};
use sdk_parity_core::fixture::{Attachment, PathInput};
use sdk_parity_core::json::{Json, Map, pointer};
use sdk_parity_core::observation::Crash;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::named;
use std::cell::RefCell;

#[derive(Clone, Debug, Default)]
pub struct Input {
    pub value: Json,
    /// The places under `/input` that hold bytes or a file.
    pub attachments: Vec<Attachment>,
    /// The keys of `value` that go to the first parameters, whatever those are named.
    pub positional: Vec<String>,
    /// Whether the language's numbers are doubles.
    pub rounds_integers: bool,
    /// Whether the method is to be given what tells it of a cancellation.
    pub is_interruptible: bool,
}

#[derive(Debug, Default)]
pub struct Bound {
    /// Which of the signatures it fits.
    pub overload: usize,
    pub positional: Vec<Argument>,
    pub keywords: Map<Argument>,
    /// For each model that is read back: its place in the input, and what it must hold.
    pub read_back: Vec<(String, Pattern)>,
}

/// The overload that fits best. The answer holds only if no id of a definition was added to `needed`.
pub fn bind(
    method: &str,
    signatures: &[Signature],
    input: &Input,
    definitions: &Definitions,
    needed: &mut Vec<String>,
) -> Result<Bound, Crash> {
    let binder = Binder { input, definitions, needed: RefCell::new(std::mem::take(needed)) };
    let attempts = signatures.iter().enumerate().flat_map(|(overload, signature)| {
        binder.attempts(method, &signature.parameters).into_iter().map(move |own| (overload, own))
    });
    let (overload, best) = attempts.min_by_key(|(_, own)| own.cost).expect("a method has a signature");
    *needed = binder.needed.into_inner();
    best.bound.map(|bound| Bound { overload, ..bound })
}

struct Binder<'a> {
    input: &'a Input,
    definitions: &'a Definitions,
    needed: RefCell<Vec<String>>,
}

impl<'a> Binder<'a> {
    fn definition(&self, id: &str) -> Option<&'a Definition> {
        let found = self.definitions.get(id);
        let mut needed = self.needed.borrow_mut();
        if found.is_none() && !needed.iter().any(|own| own == id) {
            needed.push(id.to_owned());
        }
        found
    }

    /// All that a type can be, looking through unions and aliases, and with `wrappers` through those too.
    fn variants(&self, of: &'a Type, wrappers: bool) -> Vec<&'a Type> {
        let (mut found, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![of]);
        while let Some(own) = pending.pop() {
            match own {
                Type::Union(all) => pending.extend(all.iter().rev()),
                Type::Named(id) if seen.contains(&id) => {}
                Type::Named(id)
                    if let Some(definition) = self.definition(id)
                        && (definition.form == Form::Alias
                            || (wrappers && definition.form == Form::Wrapper)) =>
                {
                    seen.push(id);
                    pending.push(&definition.inner);
                }
                _ => found.push(own),
            }
        }
        found
    }
}

impl Input {
    pub(crate) fn with(&self, value: Json) -> Input {
        Input { value, rounds_integers: self.rounds_integers, ..Input::default() }
    }

    /// Takes out the inputs of a step on the way, as in `index(uid)`. Gives them by name, and then by
    /// position, since twins often call that parameter differently.
    pub(crate) fn take(&mut self, inputs: &[PathInput]) -> Result<[Input; 2], String> {
        let mut own = self.with(Json::Object(Map::default()));
        for PathInput { key, .. } in inputs {
            let part = self.remove(key)?.ok_or(format!("`{key}` is not one key of `input`"))?;
            own.insert(std::slice::from_ref(key), part)?;
        }
        let by_position = own.clone().arranged(inputs)?;
        Ok([Input { positional: Vec::new(), ..by_position.clone() }, by_position])
    }

    /// With each of these keys where a step's brackets put it. One that the input lacks is not passed.
    pub(crate) fn arranged(mut self, inputs: &[PathInput]) -> Result<Input, String> {
        let parts: Vec<_> = inputs.iter().map(|own| self.remove(&own.key)).collect::<Result<_, _>>()?;
        for (PathInput { key, target }, part) in inputs.iter().zip(parts) {
            self.positional.extend(target.is_empty().then(|| key.clone()));
            if let Some(part) = part {
                self.insert(if target.is_empty() { std::slice::from_ref(key) } else { target }, part)?;
            }
        }
        Ok(self)
    }

    /// A key's value, and its attachments with their places inside it.
    fn remove(&mut self, name: &str) -> Result<Option<(Json, Vec<Attachment>)>, String> {
        let Json::Object(entries) = &mut self.value else {
            return Err(format!("`{name}` needs an `input` with names"));
        };
        let key = match named(name, entries.keys().map(String::as_str))[..] {
            [] => return Ok(None),
            [key] => key.to_owned(),
            _ => return Err(format!("`{name}` is not one key of `input`")),
        };
        let from = pointer::join("/input", &key);
        let inside = self.attachments.extract_if(.., |own| pointer::covers(&from, &own.at));
        let inside = inside.map(|own| Attachment { at: own.at[from.len()..].to_owned(), ..own }).collect();
        Ok(entries.shift_remove(&key).map(|value| (value, inside)))
    }

    fn insert(&mut self, steps: &[String], (value, inside): (Json, Vec<Attachment>)) -> Result<(), String> {
        if !self.value.insert_at(steps, value) {
            return Err(format!("`{}` is given twice", steps.join(".")));
        }
        let to = steps.iter().fold("/input".to_owned(), |at, step| pointer::join(&at, step));
        self.attachments.extend(inside.into_iter().map(|own| Attachment { at: to.clone() + &own.at, ..own }));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sdk_parity_core::fixture::path_steps;

    fn json(text: &str) -> Json {
        Json::parse(&text.replace('\'', "\"")).unwrap()
    }

    fn keys(call: &str) -> Vec<PathInput> {
        path_steps(call).unwrap().remove(0).inputs.unwrap()
    }

    #[test]
    fn the_keys_in_a_calls_brackets_are_taken_out_or_moved() {
        let given =
            Input { value: json("{'index_uid': 1, 'facet': 2}"), rounds_integers: true, ..Input::default() };
        let mut rest = given.clone();
        let [by_name, by_position] = rest.take(&keys("index(indexUid).search")).unwrap();
        assert_eq!((by_name.value, rest.value), (json("{'indexUid': 1}"), json("{'facet': 2}")));
        assert!(by_position.rounds_integers && by_position.positional == ["indexUid"]);

        let arranged = |call| given.clone().arranged(&keys(call)).map(|own| own.value);
        assert_eq!(arranged("f(o.name=facet, lacking)"), Ok(json("{'index_uid': 1, 'o': {'name': 2}}")));
        assert_eq!(arranged("f(index_uid=facet)"), Err("`index_uid` is given twice".to_owned()));
    }

    #[test]
    fn a_key_in_brackets_goes_to_the_parameter_in_its_place() {
        let signature = json("{'parameters': [{'name': 'a'}, {'name': 'b'}]}").to_string();
        let input =
            Input { value: json("{'b': 1, 'x': 2}"), ..Input::default() }.arranged(&keys("f(b, x)")).unwrap();
        let bound =
            bind("f", &[serde_json::from_str(&signature).unwrap()], &input, &Map::default(), &mut Vec::new());
        assert_eq!(bound.unwrap().positional, ["1", "2"].map(|own| Argument::Plain(json(own))));
    }
}
