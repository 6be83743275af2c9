//! Keeps credentials out of reports.

use crate::bytes::fingerprint;
use crate::fixture::Operation;
use crate::json::{Json, pointer};
use crate::observation::headers::joined;
use crate::observation::{Decoded, Request};
use crate::report::Mismatch;
use crate::secret::{SHORTEST, Secret};
use crate::text::{fold, shorten};
use percent_encoding::percent_decode_str;
use regex::Regex;
use std::sync::LazyLock;

/// What an SDK sends when it has no key. Masking it would hide that bug.
const NO_VALUE: [&str; 6] = ["", "None", "null", "undefined", "nil", "<nil>"];
const STARS: &str = "***";
const PREVIEW_WIDTH: usize = 2048;
/// Each secret costs a regex, so those that a run shows are searched for within these limits.
const MOST_LEARNED: usize = 32;
const LEARNED_BYTES: usize = 4096;

/// The ways in which text gives a value a name: group 1 is the name, and group 2 the value.
static NAMED_VALUES: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    [
        // A query or a form.
        r#"(?:^|[?&;, \n(])((?:[A-Za-z0-9_.\[\]-]|%5[BDbd])+)=([^&#\t\n\r "']+)"#,
        // JSON, also cut short or inside a string, and objects as Python and Node print them.
        r#"([A-Za-z0-9_.-]+)["']? ?[:=] ?"((?:[^"\\\n]|\\.)+)"#,
        r#"([A-Za-z0-9_.-]+)["']? ?[:=] ?b?'((?:[^'\\\n]|\\.)+)"#,
        r#"([A-Za-z0-9_.-]+)\\+" ?: ?\\+"([^"\\\n]+)"#,
        // A header.
        r"(?m)^[ \t<>]*((?i-u:authorization|cookie)|[A-Za-z]+-[A-Za-z-]+): ([^\r\n]+)",
        // An XML element.
        r"<([A-Za-z0-9_.:-]+)(?: [^<>]*)?>([^<]+)</",
        // A part of a multipart body.
        r#"; ?name="?([^";\r\n]+)[^\r\n]*(?:\r?\n[^\r\n]+)*\r?\n\r?\n((?s:.)*?)(?:\r?\n--|\z)"#,
    ]
    .map(|source| Regex::new(source).expect("a fixed regex"))
});

/// The user part of a URL: the password, or a user who has none and so is a token.
static URL_USER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"://(?:([^/?#@: \n"]*):)?([^/?# \n"]+)@"#).expect("a fixed regex"));

#[derive(Default)]
pub struct Mask {
    /// The longest first, since one may hold another.
    secrets: Vec<Secret>,
}

/// Whether a header, parameter, field or `config` key is named like a credential.
pub fn is_credential_name(name: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "authorization",
        "cookie",
        "apikey",
        "secret",
        "secretkey",
        "accesskey",
        "privatekey",
        "masterkey",
        "subscriptionkey",
        "password",
        "credential",
        "credentials",
    ];
    const PAGING: [&str; 4] = ["page", "next", "continuation", "cursor"];
    // A form writes a nested name as `user[password]`.
    let name = fold(name.trim_end_matches("%5D").trim_end_matches("%5d").trim_end_matches([']', '[']));
    ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (name.ends_with("token") && !PAGING.iter().any(|word| name.contains(word)))
}

/// The same for a key of `config`, where any name that ends in `key` is taken for one.
pub fn is_credential_key(key: &str) -> bool {
    is_credential_name(key) || fold(key).ends_with("key")
}

impl Mask {
    pub fn of(config: &Json) -> Mask {
        let mut mask = Mask::default();
        mask.add_config(config, None);
        mask
    }

    pub fn for_operation(operation: &Operation) -> Mask {
        Mask::for_operations(std::slice::from_ref(operation))
    }

    /// The credentials in their `config`, and their `secrets` whatever those are named.
    pub fn for_operations(operations: &[Operation]) -> Mask {
        let mut mask = Mask::default();
        for operation in operations {
            Secret::declared(operation).iter().for_each(|secret| mask.add(&secret.name, &secret.value));
            mask.add_config(&operation.config, None);
            mask.add_config(&operation.setting.env_as_json(), None);
        }
        mask
    }

    /// Also the credentials that these requests carry, and those that the operation expects in a body.
    pub fn for_run(operation: &Operation, requests: &[Request]) -> Mask {
        let mut mask = Mask::for_operation(operation);
        let wires = operation.exchanges.iter().filter_map(|exchange| exchange.wire.as_ref()?.body.keyed());
        wires.for_each(|(_, expected)| mask.learn(&expected.to_json()));
        for sent in requests.iter().map(Decoded::of) {
            let body = sent.start_of_body().unwrap_or_default();
            mask.learn(&Json::from_iter([Json::Object(joined(&sent.request.headers)), sent.query(), body]));
            sent.request
                .websocket
                .iter()
                .flat_map(|own| &own.frames)
                .for_each(|own| mask.learn(&own.value()));
        }
        mask
    }

    /// What this value has under a credential's name is from now on masked in any other place too.
    pub fn learn(&mut self, value: &Json) {
        visit(&mut value.clone(), false, &mut |text, is_credential| {
            let secret = without_scheme(text);
            if is_credential && secret.len() <= LEARNED_BYTES && self.secrets.len() < MOST_LEARNED {
                self.add(&short_fingerprint(secret), secret);
            }
        });
    }

    /// `name` is the nearest key above that is named like a credential.
    fn add_config(&mut self, value: &Json, name: Option<&str>) {
        match (value, name) {
            (Json::Object(entries), _) => entries.iter().for_each(|(key, item)| {
                self.add_config(item, Some(key.as_str()).filter(|key| is_credential_key(key)).or(name))
            }),
            (Json::Array(items), _) => items.iter().for_each(|item| self.add_config(item, name)),
            (Json::Number(number), Some(name)) => self.add(name, number.as_str()),
            (Json::String(text), Some(name)) => {
                self.add(name, without_scheme(text));
                // A key in PEM is also printed line by line.
                text.lines().filter(|line| line.len() < text.len()).for_each(|line| self.add(name, line));
            }
            _ => {}
        }
        if let Some(user) = value.as_str().and_then(|text| URL_USER.captures(text)) {
            self.add("password", &percent_decode_str(&user[2]).decode_utf8_lossy());
        }
    }

    fn add(&mut self, name: &str, value: &str) {
        let is_new = !self.secrets.iter().any(|secret| secret.value == value);
        if is_new && value.len() >= SHORTEST && !NO_VALUE.contains(&value) {
            let place = self.secrets.partition_point(|secret| secret.value.len() >= value.len());
            self.secrets.insert(place, Secret::new(name, value));
        }
    }

    /// Masks it, and only then cuts its preview.
    pub fn mismatch(&self, mismatch: &mut Mismatch) {
        self.value_at(&mismatch.path, &mut mismatch.expected);
        self.value_at(&mismatch.path, &mut mismatch.actual);
        for text in [&mut mismatch.message, &mut mismatch.path].into_iter().chain(&mut mismatch.detail) {
            self.text(text);
        }
        if std::mem::take(&mut mismatch.is_preview) {
            let text = mismatch.actual.as_str().map_or_else(|| mismatch.actual.to_string(), str::to_owned);
            if let std::borrow::Cow::Owned(start) = shorten(&text, PREVIEW_WIDTH) {
                mismatch.actual = start.into();
            }
        }
    }

    /// Masks a value that stands at `path` in an observation.
    pub fn value_at(&self, path: &str, value: &mut Json) {
        let is_credential = pointer::steps(path).iter().any(|step| is_credential_name(step));
        visit(value, is_credential, &mut |text, is_credential| {
            self.text(text);
            if is_credential {
                *text = self.hidden(text);
            }
        });
    }

    /// Whether one of its credentials is in this text, in any spelling.
    pub fn finds(&self, text: &str) -> bool {
        self.secrets.iter().any(|secret| secret.spelling_in(text).is_some())
    }

    pub fn text(&self, text: &mut String) {
        self.secrets.iter().for_each(|secret| secret.replace(text, &format!("{STARS}{}", secret.name)));
        if text.contains([':', '=']) {
            NAMED_VALUES.iter().for_each(|named| self.hide_values(text, named, is_credential_name));
            self.hide_values(text, &URL_USER, |_| true);
        }
    }

    fn hide_values(&self, text: &mut String, named: &Regex, is_credential: fn(&str) -> bool) {
        let (mut masked, mut copied, mut from) = (String::new(), 0, 0);
        while let Some(found) = named.captures_at(text, from)
            && let Some(value) = found.get(2)
        {
            if is_credential(found.get(1).map_or("", |name| name.as_str())) {
                masked.extend([&text[copied..value.start()], &self.hidden(value.as_str())]);
                copied = value.end();
            }
            // Another value may hold a credential, as `url=…?token=…` does. A long one is passed over.
            from = if value.len() < LEARNED_BYTES { copied.max(value.start()) } else { value.end() };
        }
        if copied > 0 {
            *text = masked + &text[copied..];
        }
    }

    /// Stars, after any scheme such as `Bearer`. A short fingerprint tells two values apart.
    fn hidden(&self, text: &str) -> String {
        let secret = without_scheme(text);
        let is_label = |label: &str| {
            let encodings = ["(base64)", "(percent-encoded)", "(escaped)"];
            let name = encodings.iter().find_map(|how| label.strip_suffix(how)).unwrap_or(label);
            (name.len() == 3 && u16::from_str_radix(name, 16).is_ok())
                || self.secrets.iter().any(|secret| secret.name == name)
        };
        if NO_VALUE.contains(&secret) || secret.strip_prefix(STARS).is_some_and(is_label) {
            return text.to_owned();
        }
        format!("{}{STARS}{}", &text[..text.len() - secret.len()], short_fingerprint(secret))
    }
}

fn without_scheme(text: &str) -> &str {
    let is_scheme =
        |word: &str| ["bearer", "basic", "token", "digest", "apikey"].contains(&fold(word).as_str());
    text.split_once(' ').filter(|(word, _)| is_scheme(word)).map_or(text, |(_, secret)| secret)
}

fn short_fingerprint(secret: &str) -> String {
    format!("{:03x}", fingerprint(secret.as_bytes()) % 0xffd)
}

/// Lets `edit` change each string, key and long number, and tells it which stand under a credential's name.
fn visit(value: &mut Json, is_credential: bool, edit: &mut impl FnMut(&mut String, bool)) {
    match value {
        Json::String(text) => edit(text, is_credential),
        Json::Number(number) if number.as_str().len() >= SHORTEST => {
            let mut text = number.as_str().to_owned();
            edit(&mut text, is_credential);
            if text != number.as_str() {
                *value = text.into();
            }
        }
        Json::Array(items) => items.iter_mut().for_each(|item| visit(item, is_credential, edit)),
        Json::Object(entries) => {
            // A multipart field has its name beside its content.
            let is_field = entries.get("name").and_then(Json::as_str).is_some_and(is_credential_name);
            for (mut key, mut item) in std::mem::take(entries) {
                let is_label =
                    matches!(key.as_str(), "$$type" | "$$regex" | "$$capture" | "$$ref" | "reason");
                let is_content = is_field && matches!(key.as_str(), "text" | "json" | "base64" | "value");
                visit(
                    &mut item,
                    (is_credential && !is_label) || is_content || is_credential_name(&key),
                    edit,
                );
                edit(&mut key, false);
                entries.insert(key, item);
            }
        }
        _ => {}
    }
}
