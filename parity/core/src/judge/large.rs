//! Compares a large JSON text with a pattern piece by piece, so that it is never in memory as one value.

use super::Comparison;
use super::tables::present_form;
use super::value::Place;
use crate::json::{Json, Map, Object, outline};
use crate::limits::MISMATCHES_LISTED;
use crate::observation::body::json::{self, LARGE_BYTES, VALUES_SHOWN};
use crate::pattern::Pattern;
use crate::report::Code;
use std::fmt::Display;

impl Comparison<'_> {
    /// Fails if the text is not JSON.
    pub(super) fn check_large(
        &mut self,
        path: impl Display,
        expected: &Pattern,
        text: &str,
    ) -> Result<(), String> {
        json::read_start(text, 0)?;
        self.code = Code::Body;
        self.text(&Place::Root(&path), expected, text.trim_ascii());
        Ok(())
    }

    fn text(&mut self, place: &Place, expected: &Pattern, text: &str) -> bool {
        let wanted = present_form(expected, self.half);
        match (wanted, text.as_bytes()[0]) {
            _ if text.len() <= LARGE_BYTES => self.whole(place, expected, text),
            (Pattern::Each(element), b'[') => {
                self.many(place, parts(text).enumerate(), |this, (index, (_, item))| {
                    this.text(&Place::Index(place, index), element, item)
                })
            }
            (Pattern::Array(elements), b'[') => self.elements(place, wanted, elements, text),
            (Pattern::Object(fields), b'{') => self.members(place, fields, text, false),
            (Pattern::Partial(fields), b'{') => self.members(place, fields, text, true),
            (Pattern::Unordered(_) | Pattern::Capture(_) | Pattern::Ref(_), _) => {
                self.whole(place, expected, text)
            }
            // No other pattern looks inside this value.
            _ => self.value(place, expected, Some(&start_of(text))),
        }
    }

    fn whole(&mut self, place: &Place, expected: &Pattern, text: &str) -> bool {
        match json::read(text.as_bytes()) {
            Ok(value) => self.value(place, expected, Some(&value)),
            Err(why) => self.fail(place, None, None, || why),
        }
    }

    fn elements(&mut self, place: &Place, whole: &Pattern, elements: &[Pattern], text: &str) -> bool {
        let length = parts(text).count();
        // A few elements that were added or dropped are best found with all of them at hand.
        if length != elements.len() && length < 2 * elements.len() && elements.len() > MISMATCHES_LISTED {
            return self.whole(place, whole, text);
        }
        let mut items = parts(text).map(|(_, item)| item);
        self.many(place, 0..length.max(elements.len()), |this, index| {
            let place = Place::Index(place, index);
            match (elements.get(index), items.next()) {
                (Some(element), Some(item)) => this.text(&place, element, item),
                (element, item) => this.differ(&place, element, item.map(start_of).as_ref()),
            }
        })
    }

    fn members(&mut self, place: &Place, fields: &Map<Pattern>, text: &str, is_partial: bool) -> bool {
        let (mut extra, mut is_present, mut matched) = (Object::default(), vec![false; fields.len()], true);
        for (key, item) in parts(text) {
            if let Some((index, _, field)) = fields.get_full(&key) {
                is_present[index] = true;
                matched &= self.text(&Place::Key(place, &key), field, item);
            } else if !is_partial {
                extra.insert(key, start_of(item));
            }
        }
        let missing = fields.iter().zip(is_present).filter(|(_, is_present)| !is_present);
        let missing = missing.map(|((key, field), _)| (key.clone(), field.clone())).collect();
        self.object(place, &missing, &extra, is_partial) && matched
    }
}

fn parts(text: &str) -> impl Iterator<Item = (String, &str)> {
    outline::children(text, 0).map(|own| (own.key, &text[own.start..own.end]))
}

fn start_of(text: &str) -> Json {
    json::read_start(text, VALUES_SHOWN).map(|(value, _)| value).unwrap_or_default()
}
