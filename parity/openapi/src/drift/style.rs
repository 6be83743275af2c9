//! `style` and `explode`: how a list or an object is written as text.

use crate::description::text;
use crate::schema::Shape;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::pattern::Pattern;

#[derive(Clone, Copy)]
pub struct Style<'a> {
    pub name: &'a str,
    pub explodes: bool,
}

impl<'a> Style<'a> {
    /// Of a parameter, or of an entry in a form's `encoding`.
    pub fn of(holder: &'a Json, is_in_pairs: bool) -> Style<'a> {
        let name = text(holder, "style").unwrap_or(if is_in_pairs { "form" } else { "simple" });
        Style { name, explodes: holder.get("explode").map_or(name == "form", |own| *own == true.into()) }
    }

    pub fn is_deep(self) -> bool {
        self.name == "deepObject"
    }

    /// Whether an object's members stand as names of their own.
    pub fn spreads(self) -> bool {
        self.name == "form" && self.explodes
    }

    /// What stands between the items in one value; none if each has a pair of its own.
    fn delimiter(self) -> Option<char> {
        match (self.name, self.explodes) {
            ("label", true) => Some('.'),
            ("matrix", true) => Some(';'),
            ("label" | "matrix" | "simple", _) | ("form", false) => Some(','),
            ("spaceDelimited", false) => Some(' '),
            ("pipeDelimited", false) => Some('|'),
            ("tabDelimited", false) => Some('\t'),
            _ => None,
        }
    }

    /// Each value that this one may stand for, still as text; or how it breaks the style. `spelt` has the
    /// values whose commas are known to be escaped or not.
    pub fn readings(
        self,
        name: &str,
        shape: &Shape,
        value: &Pattern,
        spelt: &Map<Vec<String>>,
    ) -> Result<Vec<Pattern>, String> {
        let (delimiter, whole) = match (self.delimiter(), value, value.as_str()) {
            (Some(delimiter), Pattern::Array(all), _) if all.len() > 1 => {
                return Err(format!("is repeated, and its values should be joined by `{delimiter}`"));
            }
            (Some(delimiter), _, Some(whole)) => (delimiter, whole),
            (None, _, Some(_)) if !shape.may_be_scalar() && !shape.may_be("array") => {
                let example = if self.is_deep() { format!("{name}[key]") } else { "key".to_owned() };
                return Err(format!("is an object, whose members should each be sent as `{example}=value`"));
            }
            _ => return Ok(vec![value.clone()]),
        };
        let is_spread = self.explodes && shape.may_be("object");
        let start = match self.name {
            "label" => ".".to_owned(),
            "matrix" if is_spread => ";".to_owned(),
            // An empty value has no `=`.
            "matrix" => format!(";{name}{}", if whole.contains('=') { "=" } else { "" }),
            _ => String::new(),
        };
        let rest = whole.strip_prefix(&start).ok_or_else(|| format!("should start with `{start}`"))?;
        let known = spelt.get(whole).filter(|_| delimiter == ',');
        let mut items: Vec<&str> = match known {
            Some(pieces) => pieces.iter().map(String::as_str).collect(),
            None => rest.split(delimiter).collect(),
        };
        items[0] = items[0].strip_prefix(&start).filter(|_| known.is_some()).unwrap_or(items[0]);
        if delimiter == ';' && !is_spread {
            let repeated = format!("{name}=");
            items.iter_mut().skip(1).for_each(|own| *own = own.strip_prefix(&repeated).unwrap_or(own));
        }
        items.retain(|_| !rest.is_empty());
        let scalar = |text: &str| Pattern::Scalar(text.into());
        let mut all = Vec::new();
        if shape.may_be("array") {
            all.push(Pattern::Array(items.iter().map(|own| scalar(own)).collect()));
            // A wire's `query` does not say whether its commas are escaped.
            all.extend((known.is_none() && delimiter == ',').then(|| Pattern::Array(vec![scalar(rest)])));
        }
        if shape.may_be("object") {
            let members: Option<Vec<(&str, &str)>> = match self.explodes {
                true => items.iter().map(|own| own.split_once('=')).collect(),
                false => items.chunks(2).map(|own| Some((own[0], *own.get(1)?))).collect(),
            };
            let object = |all: Vec<(&str, &str)>| {
                all.iter().map(|(key, own)| (key.to_string(), scalar(own))).collect()
            };
            all.extend(members.map(object).map(Pattern::Object));
        }
        all.extend(shape.may_be_scalar().then(|| scalar(rest)));
        match all.is_empty() {
            true => Err(format!("is no object in the style `{}`", self.name)),
            false => Ok(all),
        }
    }
}
