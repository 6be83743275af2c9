//! The calls of a survey as the fixtures of a gate.

use crate::examine::{Examined, Twins};
use crate::trial::{Given, Trial};
use crate::{Context, code, trial};
use indexmap::IndexMap;
use sdk_parity_core::fixture::{PathStep, path_names, path_steps, written};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::url::Origin;
use sdk_parity_surface::Method;

/// For `parity record` to complete.
pub(crate) fn fixtures(context: &Context, examined: &[(Twins, Examined)]) -> Json {
    let mut operations = Map::<Json>::default();
    let mut origins = IndexMap::<&String, usize>::new();
    for (twins, own) in
        examined.iter().filter(|(twins, own)| own.obstacle.is_none() && twins.iter().all(Option::is_some))
    {
        let Some(first) = &own.first else { continue };
        first
            .runs
            .iter()
            .filter_map(|own| own.first())
            .for_each(|own| *origins.entry(&own.origin).or_default() += 1);
        // `keys().get` and `keys(id).get` must not share a name.
        let call = &first.runs[0].operation.name;
        let short = Some(path_names(call)).filter(|own| !operations.contains_key(own));
        let method = short.unwrap_or_else(|| call.clone());
        let mut add = |suffix: String, trial: &Trial| {
            let name = format!("{method}{suffix}");
            if let Some(made) =
                operation(context, twins, trial, &name).filter(|_| !operations.contains_key(&name))
            {
                operations.insert(name, made);
            }
        };
        add(String::new(), own.with_reply.as_ref().unwrap_or(first));
        own.agreed.iter().for_each(|all| add(" with options".to_owned(), all));
        for each in own.occurrences.iter().filter(|own| own.trial.runs[0].first().is_some()) {
            let Some(change) = &each.change else { continue };
            let value = sdk_parity_core::text::shorten(&change.value.to_string(), 20).replace('"', "'");
            add(format!(" with {} {value}", change.parameter.name), &each.trial);
        }
    }
    origins.sort_by_cached_key(|_, count| std::cmp::Reverse(*count));
    let ignored = &context.blank.ignore;
    let names =
        |own: &[String], found: Vec<String>| own.iter().cloned().chain(found).map(Json::from).collect();
    let top = [
        ("version", 2.into()),
        ("config", config(&context.blank.config, origins.into_keys())),
        ("ignore_headers", names(&ignored.headers, context.identity.header_patterns())),
        ("ignore_query", names(&ignored.query, context.identity.query.iter().cloned().collect())),
        ("clock", "2030-01-01T00:00:00Z".into()),
        ("operations", operations.into_values().collect()),
    ];
    Json::object(top.into_iter().filter(|(_, own)| own.as_array().is_none_or(|own| !own.is_empty())))
}

/// A gate steers only the hosts that its `config` names.
fn config<'a>(given: &Json, origins: impl Iterator<Item = &'a String>) -> Json {
    let mut config = given.as_object().cloned().unwrap_or_default();
    for origin in origins {
        let is_it = |own: &Json| {
            own.as_str().and_then(Origin::split).map(|own| own.0) == Origin::split(origin).map(|own| own.0)
        };
        if !config.iter().any(|(key, own)| key.ends_with("_url") && is_it(own)) {
            let names =
                ["base_url".to_owned()].into_iter().chain((2..).map(|number| format!("host{number}_url")));
            let free = names.into_iter().find(|own| !config.contains_key(own)).unwrap_or_default();
            config.insert(free, origin.as_str().into());
        }
    }
    Json::Object(config)
}

/// None if one input cannot serve every half.
fn operation(context: &Context, twins: &Twins, trial: &Trial, name: &str) -> Option<Json> {
    let mut input = Map::<&Given>::default();
    for own in &trial.given {
        let word: String =
            own.parameter.name.chars().map(|own| if own.is_alphanumeric() { own } else { '_' }).collect();
        let mut keys = [word.clone()].into_iter().chain((2..).map(|number| format!("{word}_{number}")));
        let is_free = |key: &String| input.keys().all(|own| !sdk_parity_core::text::is_same_name(own, key));
        input.insert(keys.find(is_free)?, own);
    }
    let call = |(side, method): (usize, &Option<&Method>)| {
        Some((context.labels[side].clone(), path(context, (*method)?, side, &input)?))
    };
    let paths: Map<String> = twins.iter().enumerate().map(call).collect::<Option<_>>()?;
    let is_one = paths.values().all(|own| {
        crate::names::folded(own) == crate::names::folded(&paths[0])
            && own.split('(').skip(1).map(brackets).eq(paths[0].split('(').skip(1).map(brackets))
    });
    let call = if is_one {
        paths[0].as_str().into()
    } else {
        Json::object(paths.into_iter().map(|(half, own)| (half, own.into())))
    };
    let model = &trial.runs[0].operation;
    // After an error every half stops, where after `{}` some would go on.
    let exchanges = match trial.runs.iter().all(|own| own.view.requests.len() < 2) {
        true => written::exchanges(model),
        false => Json::from_iter([Json::object([(
            "reply",
            Json::object([("status", 400.into()), ("body", Json::object::<&str>([]))]),
        )])]),
    };
    let expect = model.is_request_only.then(|| ("expect", Json::object([("request_only", true.into())])));
    let input = Json::object(input.iter().map(|(key, own)| (key, own.value.clone())));
    Some(Json::object(
        [("name", name.into()), ("call", call), ("input", input), ("exchanges", exchanges)]
            .into_iter()
            .chain(expect),
    ))
}

fn brackets(rest: &str) -> Option<&str> {
    rest.split(')').next()
}

/// With the inputs in its brackets that would not find their place by their names.
fn path(context: &Context, method: &Method, side: usize, input: &Map<&Given>) -> Option<String> {
    let places: Vec<_> = input
        .iter()
        .map(|(key, own)| Some((key, own.parameter.places[side].as_ref()?)))
        .collect::<Option<_>>()?;
    let step = |PathStep { name, inputs }| match inputs {
        Some(inputs) => {
            let key = |name: &str| {
                Some(places.iter().find(|(_, own)| own.is_on_the_way() && own.name() == name)?.0.as_str())
            };
            Some(format!(
                "{name}({})",
                inputs.iter().map(|own| key(&own.key)).collect::<Option<Vec<_>>>()?.join(", ")
            ))
        }
        None => Some(name),
    };
    let path = path_steps(&method.call)?.into_iter().map(step).collect::<Option<Vec<_>>>()?.join(".");
    let own = || places.iter().filter(|(_, own)| !own.is_on_the_way());
    let arguments = |operation| {
        let bound = code::arguments(&context.surfaces[side], method, &operation, context.languages[side])?;
        Some((bound.positional, bound.keywords))
    };
    let exact = trial::operation(
        &context.blank,
        method,
        side,
        &Vec::from_iter(input.values().map(|own| (*own).clone())),
    );
    let by_name =
        context.blank.with_input(&Json::object(own().map(|(key, _)| (*key, input[*key].value.clone()))));
    if arguments(by_name) == arguments(exact) {
        return Some(path);
    }
    let moved = own().filter(|(key, own)| own.path != [key.as_str()]);
    let is_spellable =
        moved.clone().flat_map(|(_, own)| &own.path).all(|own| !own.contains(['.', ',', '(', ')', '=']));
    is_spellable.then(|| {
        format!(
            "{path}({})",
            Vec::from_iter(moved.map(|(key, own)| format!("{}={key}", own.path.join(".")))).join(", ")
        )
    })
}
