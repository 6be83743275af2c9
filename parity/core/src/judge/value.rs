//! Compares one value with one pattern.

use super::tables::present_form;
use super::{near_miss, unordered};
use crate::json::{Json, Map, Object, pointer};
use crate::limits::MISMATCHES_LISTED;
use crate::observation::Observation;
use crate::observation::body::xml;
use crate::observation::special::{SpecialKind, is_same_time};
use crate::pattern::{Pattern, ambiguity, entry_for};
use crate::report::{Code, Mismatch};
use crate::text::count;
use std::collections::HashMap;
use std::fmt::Display;

/// A comparison under way, with the mismatches so far.
pub struct Comparison<'a> {
    pub half: &'a str,
    captures: &'a mut Map<Json>,
    /// While captures are being bound, a `$$ref` that has none yet accepts any value.
    binding: bool,
    has_met_a_name: bool,
    /// In a trial nothing is reported or bound, and the first difference ends it.
    trial: bool,
    /// Whether the value is an XML tree, in which order counts, and one element is a list of one.
    is_xml: bool,
    pub(super) code: Code,
    mismatches: Vec<Mismatch>,
    /// The values that were date objects, by their address, with the digits of a second that each keeps.
    dates: HashMap<*const Json, u16>,
}

/// A path that is spelt out only if a mismatch needs it.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    Root(&'a dyn Display),
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl Place<'_> {
    fn pointer(&self) -> String {
        match self {
            Place::Root(root) => root.to_string(),
            Place::Key(parent, key) => pointer::join(&parent.pointer(), key),
            Place::Index(parent, index) => format!("{}/{index}", parent.pointer()),
        }
    }
}

impl<'a> Comparison<'a> {
    pub fn new(half: &'a str, captures: &'a mut Map<Json>) -> Comparison<'a> {
        Comparison {
            half,
            captures,
            binding: false,
            has_met_a_name: false,
            trial: false,
            is_xml: false,
            code: Code::Result,
            mismatches: Vec::new(),
            dates: HashMap::new(),
        }
    }

    pub fn binding(half: &'a str, captures: &'a mut Map<Json>) -> Comparison<'a> {
        Comparison { binding: true, ..Comparison::new(half, captures) }
    }

    /// Compares the observation's date objects as times, and not as texts.
    pub(super) fn with_dates_of(mut self, observation: &Observation) -> Self {
        for special in &observation.traffic.special {
            if let (SpecialKind::Date(digits), Some(value)) =
                (&special.kind, observation.outcome_at(&special.path))
            {
                self.dates.insert(value, *digits);
            }
        }
        self
    }

    fn is_equal(&self, expected: &Json, actual: &Json) -> bool {
        let as_times = |digits: &u16| Some(is_same_time(expected.as_str()?, actual.as_str()?, *digits));
        expected == actual || self.dates.get(&std::ptr::from_ref(actual)).and_then(as_times) == Some(true)
    }

    /// Reports, under `code`, each place below `path` where the value differs. None is a missing value.
    pub fn check(&mut self, code: Code, path: impl Display, expected: &Pattern, actual: Option<&Json>) {
        self.code = code;
        self.value(&Place::Root(&path), expected, actual);
    }

    pub(super) fn check_xml(&mut self, path: impl Display, expected: &Pattern, tree: &Json) {
        self.reading_xml(true, |this| this.check(Code::Body, path, expected, Some(tree)));
    }

    fn reading_xml<T>(&mut self, is_xml: bool, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_xml, is_xml);
        let result = read(self);
        self.is_xml = outer;
        result
    }

    /// The same for a text, which is copied only if it is not the very one that is expected.
    pub(super) fn check_text(&mut self, code: Code, path: impl Display, expected: &Pattern, actual: &str) {
        if expected.as_str() != Some(actual) {
            self.check(code, path, expected, Some(&actual.into()));
        }
    }

    /// Whether a value has come up against a `$$capture` or a `$$ref`.
    pub(super) fn has_met_a_name(&self) -> bool {
        self.has_met_a_name
    }

    /// Whether the value matches. Nothing is reported or bound.
    pub fn accepts(&mut self, expected: &Pattern, actual: Option<&Json>) -> bool {
        let outer = std::mem::replace(&mut self.trial, true);
        let matched = self.value(&Place::Root(&""), expected, actual);
        self.trial = outer;
        matched
    }

    pub fn report(&mut self, mismatch: Mismatch) {
        self.mismatches.push(mismatch);
    }

    pub fn into_mismatches(self) -> Vec<Mismatch> {
        self.mismatches
    }

    pub(super) fn value(&mut self, place: &Place, expected: &Pattern, actual: Option<&Json>) -> bool {
        match (expected, actual) {
            (Pattern::ByHalf(choice), _) => match entry_for(&choice.halves, self.half) {
                Some(own) => self.value(place, own, actual),
                None => {
                    let why =
                        ambiguity(&choice.halves, self.half).unwrap_or("none fits this half".to_owned());
                    self.fail(place, Some(expected), actual, || format!("`$$by_half` has no entry: {why}"))
                }
            },
            (Pattern::Absent | Pattern::Optional(_), None) | (Pattern::Any, Some(_)) => true,
            (Pattern::Absent, Some(_)) => self.differ(place, None, actual),
            (_, None) => self.differ(place, Some(expected), None),
            (Pattern::Optional(inner), _) => self.value(place, inner, actual),
            (Pattern::Scalar(scalar), Some(actual)) if self.is_equal(scalar, actual) => true,
            (Pattern::Type(name), Some(actual)) if has_type(actual, name) => true,
            (Pattern::Regex(regex), Some(Json::String(text))) if regex.anchored.is_match(text) => true,
            (Pattern::Range(low, high), Some(Json::Number(number))) if low <= number && number <= high => {
                true
            }
            (Pattern::Object(fields), Some(Json::Object(entries))) => {
                self.object(place, fields, entries, false)
            }
            (Pattern::Partial(fields), Some(Json::Object(entries))) => {
                self.object(place, fields, entries, true)
            }
            (Pattern::Array(elements), Some(Json::Array(items))) => self.array(place, elements, items),
            (Pattern::Unordered(elements), Some(Json::Array(items))) => {
                self.unordered(place, elements, items)
            }
            (Pattern::Each(element), Some(Json::Array(items))) => {
                self.many(place, items.iter().enumerate(), |this, (index, item)| {
                    this.value(&Place::Index(place, index), element, Some(item))
                })
            }
            (Pattern::Encoded(inner), Some(Json::String(text))) => match Json::parse(text) {
                Ok(decoded) => self.reading_xml(false, |this| this.value(place, inner, Some(&decoded))),
                Err(error) => {
                    self.fail(place, Some(expected), actual, || format!("the string holds no JSON: {error}"))
                }
            },
            (Pattern::Capture(name) | Pattern::Ref(name), Some(actual)) => {
                self.captured(place, expected, name, actual)
            }
            _ => self.differ(place, Some(expected), actual),
        }
    }

    /// A name is bound once; wherever it stands after that, the value must be the same.
    fn captured(&mut self, place: &Place, expected: &Pattern, name: &str, actual: &Json) -> bool {
        self.has_met_a_name = true;
        match (self.captures.get(name), expected) {
            (Some(bound), _) if self.is_equal(bound, actual) => true,
            (Some(bound), _) => {
                let bound = Pattern::literal(bound);
                self.fail(place, Some(&bound), Some(actual), || format!("not the value captured as `{name}`"))
            }
            (None, Pattern::Capture(_)) => {
                if !self.trial {
                    self.captures.insert(name.to_owned(), actual.clone());
                }
                true
            }
            (None, _) => {
                self.binding
                    || self.fail(place, Some(expected), Some(actual), || {
                        format!("nothing was captured as `{name}`")
                    })
            }
        }
    }

    pub(super) fn object(
        &mut self,
        place: &Place,
        fields: &Map<Pattern>,
        entries: &Object,
        partial: bool,
    ) -> bool {
        let mut named = 0;
        let matched = self.all(fields.iter().enumerate(), |this, (index, (key, field))| {
            // Keys usually come in the fixture's order, which saves the look-up.
            let item = entries
                .get_index(index)
                .filter(|(own, _)| *own == key)
                .map(|(_, item)| item)
                .or_else(|| entries.get(key));
            named += usize::from(item.is_some());
            let place = Place::Key(place, key);
            let respelt = (item.is_none() && !this.trial)
                .then(|| near_miss::respelt_key(key, fields, entries))
                .flatten();
            match respelt {
                Some(hint) if !this.accepts(field, None) => {
                    this.fail(&place, Some(field), None, || format!("missing: {hint}"))
                }
                _ if this.is_xml => this.xml_child(&place, field, item),
                _ => this.value(&place, field, item),
            }
        });
        let matched = (!self.is_xml || self.xml_order(place, fields, entries)) && matched;
        if partial || named == entries.len() || (self.trial && !matched) {
            return matched;
        }
        let extra = entries.iter().filter(|(key, _)| !fields.contains_key(*key));
        self.many(place, extra, |this, (key, item)| this.differ(&Place::Key(place, key), None, Some(item)))
            && matched
    }

    fn xml_child(&mut self, place: &Place, expected: &Pattern, actual: Option<&Json>) -> bool {
        let wanted = present_form(expected, self.half);
        match actual {
            _ if matches!(wanted, Pattern::Absent) => self.value(place, expected, actual),
            Some(Json::Array(items)) if !wanted.wants_list() => {
                self.array(place, std::slice::from_ref(wanted), items)
            }
            Some(one) if wanted.wants_list() && one.as_array().is_none() => {
                self.value(place, expected, Some(&Json::Array(vec![one.clone()])))
            }
            _ => self.value(place, expected, actual),
        }
    }

    fn xml_order(&mut self, place: &Place, fields: &Map<Pattern>, entries: &Object) -> bool {
        let expected = xml::shared_children(fields.keys(), |key| entries.contains_key(key));
        let actual = xml::shared_children(entries.keys(), |key| fields.contains_key(key));
        let (place, why) =
            (Place::Key(place, xml::ORDER), || "the elements come in another order".to_owned());
        expected == actual || self.fail(&place, Some(&Pattern::literal(&expected)), Some(&actual), why)
    }

    fn array(&mut self, place: &Place, elements: &[Pattern], items: &[Json]) -> bool {
        if self.trial && elements.len() != items.len() {
            return false;
        }
        // One element added or dropped would shift all the rest, so a shared tail is set aside.
        let mut tail = 0;
        if elements.len() != items.len() {
            let head = elements
                .iter()
                .zip(items)
                .take_while(|(element, item)| self.accepts(element, Some(item)))
                .count();
            let from_the_end = elements[head..].iter().rev().zip(items[head..].iter().rev());
            tail = from_the_end.take_while(|(element, item)| self.accepts(element, Some(item))).count();
        }
        let (elements, items) = (&elements[..elements.len() - tail], &items[..items.len() - tail]);
        self.many(place, 0..elements.len().max(items.len()), |this, index| {
            let place = Place::Index(place, index);
            match (elements.get(index), items.get(index)) {
                (Some(element), item @ Some(_)) => this.value(&place, element, item),
                (element, item) => this.differ(&place, element, item),
            }
        })
    }

    fn unordered(&mut self, place: &Place, elements: &[Pattern], items: &[Json]) -> bool {
        if self.trial && elements.len() != items.len() {
            return false;
        }
        let partners = unordered::pair_up(elements, items, self.dates.is_empty(), |element, item| {
            self.accepts(element, Some(item))
        });
        let mut taken = vec![false; items.len()];
        let mut lonely = Vec::new();
        for (element, partner) in elements.iter().zip(partners) {
            match partner {
                Some(index) => {
                    taken[index] =
                        self.trial || self.value(&Place::Index(place, index), element, Some(&items[index]))
                }
                None => lonely.push(element),
            }
        }
        if self.trial {
            return lonely.is_empty();
        }
        let spare: Vec<usize> = (0..items.len()).filter(|index| !taken[*index]).collect();
        // One left on each side were surely meant for each other, and their difference says more.
        if let ([element], [index]) = (&lonely[..], &spare[..]) {
            return self.value(&Place::Index(place, *index), element, Some(&items[*index]));
        }
        let among = || format!("none of the {} matches this", count(items.len(), "element"));
        let found = self.many(place, lonely, |this, element| this.fail(place, Some(element), None, among));
        self.many(place, spare, |this, index| {
            this.differ(&Place::Index(place, index), None, Some(&items[index]))
        }) && found
    }

    /// The same as `all`, for the parts of one value. Past a limit their mismatches are only counted, at the
    /// value's own place, so that no `known` for one part can cover them.
    pub(super) fn many<T>(
        &mut self,
        place: &Place,
        each: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let (full, mut unlisted) = (self.mismatches.len() + MISMATCHES_LISTED, 0);
        let matched = self.all(each, |this, one| {
            if this.mismatches.len() < full {
                return test(this, one);
            }
            this.trial = true;
            let matched = test(this, one);
            this.trial = false;
            unlisted += usize::from(!matched);
            matched
        });
        if unlisted > 0 {
            self.fail(place, None, None, || format!("{unlisted} more differ here, and are not listed"));
        }
        matched
    }

    fn all<T>(
        &mut self,
        each: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> bool,
    ) -> bool {
        let mut matched = true;
        for one in each {
            matched &= test(self, one);
            if self.trial && !matched {
                break;
            }
        }
        matched
    }

    pub(super) fn differ(
        &mut self,
        place: &Place,
        expected: Option<&Pattern>,
        actual: Option<&Json>,
    ) -> bool {
        self.fail(place, expected, actual, || near_miss::describe(expected, actual))
    }

    pub(super) fn fail(
        &mut self,
        place: &Place,
        expected: Option<&Pattern>,
        actual: Option<&Json>,
        message: impl FnOnce() -> String,
    ) -> bool {
        if !self.trial {
            let mismatch = Mismatch::new(self.code, place.pointer(), message());
            self.report(mismatch.between(expected.map(Pattern::to_json), actual.cloned()));
        }
        false
    }
}

fn has_type(value: &Json, name: &str) -> bool {
    match value {
        Json::Null => name == "null",
        Json::Bool(_) => name == "boolean",
        Json::Number(number) => name == "number" || (name == "integer" && number.is_integer()),
        Json::String(_) => name == "string",
        Json::Array(_) => name == "array",
        Json::Object(_) => name == "object",
    }
}
