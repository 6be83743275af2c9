//! Finds how a package's client is made, from the types of its classes and functions.

use super::spec::Language;
use crate::shapes::{Shape, Typed};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::text::{fold, snake_case};
use sdk_parity_surface::constructors::is_named_like_client;
use sdk_parity_surface::types::{Definition, Field, Passing, Signature};
use sdk_parity_surface::{Method, Surface};

/// The names of a client's main key, the likeliest first. The first [`RIVAL_KEYS`] exclude each other.
const KEYS: [&str; 12] = [
    "apikey",
    "key",
    "apitoken",
    "token",
    "accesstoken",
    "authtoken",
    "bearertoken",
    "bearerauth",
    "secretkey",
    "accesskey",
    "auth",
    "secret",
];
const RIVAL_KEYS: usize = 8;
const URLS: [&str; 9] =
    ["baseurl", "url", "host", "endpoint", "baseuri", "apiurl", "serverurl", "basepath", "apibase"];

/// How a half makes its client.
pub struct Client {
    /// An expression of `sdk`, the package, and `config`.
    pub expression: String,
}

/// A text that a constructor takes: as a parameter, or as a field of one.
struct Setting<'a> {
    parameter: usize,
    field: Option<&'a Field>,
    /// Its key in `config`.
    key: String,
    required: bool,
}

struct Maker<'a> {
    name: &'a str,
    signature: &'a Signature,
    settings: Vec<Setting<'a>>,
}

/// For each package's constructors, language and name: its client, or why that is not clear. And the
/// `config` that they are all built from.
pub fn clients(packages: &[(&Surface, Language, &str)]) -> (Vec<Result<Client, String>>, Map<Json>) {
    let makers = Vec::from_iter(packages.iter().map(|(surface, _, name)| choose(surface, name)));
    let settings = || makers.iter().flatten().flat_map(|own| &own.settings);
    // What only one half is given would be a difference of our own making.
    let is_given = |key: &str| {
        let is_everywhere = makers.iter().flatten().all(|own| own.settings.iter().any(|own| own.key == key));
        let is_credential = ["_key", "_token", "_secret"].iter().any(|own| key.ends_with(own))
            && !KEYS[..RIVAL_KEYS].contains(&fold(key).as_str());
        key == "api_key"
            || settings().any(|own| own.required && own.key == key)
            || (is_credential && is_everywhere)
    };
    let value = |key: &str| {
        if key == "base_url" {
            "http://api.test".to_owned()
        } else {
            format!("fake-{}", key.replace('_', "-"))
        }
    };
    let keys = settings().map(|own| own.key.as_str()).filter(|own| is_given(own)).chain(["api_key"]);
    let config = keys.map(|key| (key.to_owned(), value(key).into())).collect();
    let client = |(maker, (surface, language, _)): (&Result<Maker, String>, &(&Surface, Language, &str))| {
        match maker {
            Ok(maker) => Ok(Client { expression: maker.expression(*language, &is_given) }),
            Err(why) => module_with_key(surface, *language).ok_or(why.clone()),
        }
    };
    (makers.iter().zip(packages).map(client).collect(), config)
}

fn choose<'a>(surface: &'a Surface, package: &str) -> Result<Maker<'a>, String> {
    let is_async = |own: &Method| fold(&own.call).contains("async");
    let candidates =
        surface.methods.iter().filter(|own| !is_async(own) || surface.methods.iter().all(is_async));
    let mut makers = Vec::from_iter(candidates.filter_map(|own| Maker::of(surface, own)));
    let takes_key = |own: &Maker| own.settings.iter().any(|own| own.key == "api_key");
    let is_named = |own: &Maker| {
        is_named_like_client(own.name, package) && (own.name != "default" || !own.settings.is_empty())
    };
    if makers.iter().any(is_named) {
        makers.retain(is_named);
    } else {
        makers.retain(|own| {
            takes_key(own)
                && own.signature.returns_resource.is_some() | own.name.starts_with(char::is_uppercase)
        });
    }
    if makers.iter().any(takes_key) {
        makers.retain(takes_key);
    }
    // Other names of one class, as a default export is, are no choice.
    makers.sort_by_key(|own| {
        (
            own.name == "default",
            !sdk_parity_core::text::is_same_name(own.name, package),
            !own.signature.is_constructor,
        )
    });
    let is_named_alike = makers.iter().all(is_named);
    makers.dedup_by(|other, first| is_named_alike && other.keys() == first.keys());
    match &makers[..] {
        [] => {
            let is_it =
                |own: &&Method| is_named_like_client(&own.call, package) && Maker::of(surface, own).is_none();
            Err(match surface.methods.iter().find(is_it) {
                Some(own) => format!("`{}` requires a setting that is not text", own.call),
                None => "it exports no class or function that takes a key".to_owned(),
            })
        }
        [_] => Ok(makers.remove(0)),
        all => Err(format!(
            "it could be any of {}",
            Vec::from_iter(all.iter().map(|own| own.name).take(6)).join(", ")
        )),
    }
}

fn module_with_key(surface: &Surface, language: Language) -> Option<Client> {
    // `ApiKey` beside `api_key` is a type.
    let is_type = |own: &str| own.starts_with(char::is_uppercase) && own.contains(char::is_lowercase);
    let variables = || surface.variables.iter().filter(|own| !is_type(own) && language == Language::Python);
    let name = KEYS[..5].iter().find_map(|key| variables().find(|own| fold(own) == *key))?;
    Some(Client { expression: format!("setattr(sdk, \"{name}\", config[\"api_key\"]) or sdk") })
}

impl<'a> Maker<'a> {
    /// None if it requires anything but text.
    fn of(surface: &'a Surface, method: &'a Method) -> Option<Maker<'a>> {
        let typed = |field: &'a Field| Typed { of: &field.r#type, definitions: &surface.definitions };
        let is_text = |field: &'a Field| {
            typed(field)
                .shapes()
                .iter()
                .any(|own| matches!(own, Shape::Text | Shape::Any | Shape::Formatted(_)))
        };
        let of_signature = |signature: &'a Signature| {
            let mut settings = Vec::new();
            for (parameter, own) in signature.parameters.iter().enumerate().filter(|(_, own)| own.is_single())
            {
                // Of text or an object, the object is taken if only that says which is the key.
                let is_key = |field: &Field| KEYS.contains(&fold(&key_of(field)).as_str());
                let is_wanted = |object: &&Definition| {
                    !is_text(own) || (!is_key(own) && object.fields.iter().any(is_key))
                };
                let object = typed(own).objects().first().copied().filter(is_wanted);
                let fields = object.map_or(vec![(None, own)], |object| {
                    object.fields.iter().map(|own| (Some(own), own)).collect()
                });
                for (field, named) in fields {
                    let required = named.required && own.required;
                    match is_text(named) && is_identifier(&named.name) {
                        true => settings.push(Setting { parameter, field, key: key_of(named), required }),
                        false if required => return None,
                        false => {}
                    }
                }
            }
            for (names, key) in [(&KEYS[..], "api_key"), (&URLS[..], "base_url")] {
                let rank = |own: &Setting| names.iter().position(|name| fold(&own.key) == *name);
                let ranked = settings
                    .iter()
                    .enumerate()
                    .filter_map(|(at, own)| Some((own.field.is_some(), rank(own)?, at)));
                let Some((_, _, chosen)) = ranked.min() else { continue };
                settings[chosen].key = key.to_owned();
                // Where it may be a parameter or a field, it is given once, as the parameter.
                let parameter = settings[chosen].parameter;
                settings.retain(|own| own.key != key || own.required || own.parameter == parameter);
            }
            // Plain JavaScript does not say what it requires, and what stands before the key is surely needed.
            let is_untyped =
                signature.parameters.iter().all(|own| !own.required && own.passing == Passing::Positional);
            let key = settings
                .iter()
                .position(|own| own.key == "api_key" && own.field.is_none())
                .filter(|_| is_untyped);
            settings.iter_mut().take(key.unwrap_or(0)).for_each(|own| own.required = true);
            Some(Maker { name: &method.call, signature, settings })
        };
        method.signatures.iter().filter(|_| is_identifier(&method.call)).find_map(of_signature)
    }

    fn keys(&self) -> Vec<&String> {
        self.settings.iter().map(|own| &own.key).collect()
    }

    fn expression(&self, language: Language, is_given: &dyn Fn(&str) -> bool) -> String {
        let is_python = language == Language::Python;
        let read = |own: &Setting| {
            if is_python { format!("config[\"{}\"]", own.key) } else { format!("config.{}", own.key) }
        };
        let mut arguments = Vec::new();
        for (at, parameter) in self.signature.parameters.iter().enumerate() {
            let own =
                Vec::from_iter(self.settings.iter().filter(|own| own.parameter == at && is_given(&own.key)));
            let member = |own: &&Setting| {
                let name = &own.field?.name;
                Some(if is_python {
                    format!("\"{name}\": {}", read(own))
                } else {
                    format!("{name}: {}", read(own))
                })
            };
            let value = match own.first() {
                Some(only) if only.field.is_none() => Some(read(only)),
                None if !parameter.required => None,
                _ => Some(format!("{{ {} }}", Vec::from_iter(own.iter().filter_map(member)).join(", "))),
            };
            match value {
                Some(value) if parameter.passing != Passing::Positional => {
                    arguments.push(format!("{}={value}", parameter.name))
                }
                None if is_python => {}
                value => arguments.push(value.unwrap_or("undefined".to_owned())),
            }
        }
        while arguments.pop_if(|own| own == "undefined").is_some() {}
        let needs_new =
            self.signature.is_constructor || (!is_python && self.name.starts_with(char::is_uppercase));
        format!("{}sdk.{}({})", if needs_new { "new " } else { "" }, self.name, arguments.join(", "))
    }
}

/// Text for `keyOrOptions` is the key.
fn key_of(setting: &Field) -> String {
    snake_case(&setting.name).split("_or_").next().unwrap_or_default().to_owned()
}

/// The names come from the package, and go into code.
fn is_identifier(name: &str) -> bool {
    name.chars().all(|own| own.is_ascii_alphanumeric() || own == '_')
        && name.starts_with(|own: char| own.is_ascii_alphabetic())
}
