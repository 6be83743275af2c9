//! How far `$ref`s reach without stepping into a property or an element. A validator follows all of
//! that for one value, by recursion.

use crate::description::{Description, entries, items, text};
use indexmap::IndexSet;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::{REFERENCE_HOPS, SCHEMAS_FOR_A_VALUE};
use std::collections::HashMap;

#[derive(Clone, Copy, Default)]
struct Reach {
    hops: usize,
    schemas: usize,
}

/// The first reference that is past a limit, and which limit.
pub fn first_excess<'a>(
    description: &'a Description,
    references: &IndexSet<&'a str>,
) -> Option<(&'a str, String)> {
    let mut walk = Walk { description, known: HashMap::new() };
    references.iter().find_map(|reference| {
        let Reach { hops, schemas } = walk.follow(reference, 1);
        let why = if hops > REFERENCE_HOPS {
            format!("leads through more than the limit of {REFERENCE_HOPS} `$ref`s")
        } else if schemas > SCHEMAS_FOR_A_VALUE {
            format!("applies more than the limit of {SCHEMAS_FOR_A_VALUE} schemas to one value")
        } else {
            description.hops(description.target(reference)?).nth(REFERENCE_HOPS)?;
            "leads in a circle of `$ref`s, and so describes nothing".to_owned()
        };
        Some((*reference, why))
    })
}

struct Walk<'a> {
    description: &'a Description,
    known: HashMap<&'a str, Reach>,
}

impl<'a> Walk<'a> {
    fn follow(&mut self, reference: &'a str, hop: usize) -> Reach {
        if let Some(known) = self.known.get(reference) {
            return *known;
        }
        // A base schema and its kinds often name each other, so the way back counts for nothing.
        self.known.insert(reference, Reach::default());
        let target = self.description.target(reference).filter(|_| hop <= REFERENCE_HOPS);
        let mut reach = target.map(|target| self.measure(target, hop)).unwrap_or_default();
        reach.hops += 1;
        self.known.insert(reference, reach);
        reach
    }

    fn measure(&mut self, schema: &'a Json, hop: usize) -> Reach {
        let (mut reach, mut waiting) = (Reach::default(), vec![schema]);
        while let Some(part) = waiting.pop() {
            let further = text(part, "$ref").map(|next| self.follow(next, hop + 1)).unwrap_or_default();
            reach.hops = reach.hops.max(further.hops);
            reach.schemas = reach.schemas.saturating_add(further.schemas).saturating_add(1);
            waiting.extend(["allOf", "anyOf", "oneOf"].iter().flat_map(|key| items(part.get(key))));
            waiting.extend(["not", "if", "then", "else"].iter().filter_map(|key| part.get(key)));
            waiting.extend(entries(part.get("dependentSchemas")).map(|(_, own)| own));
        }
        reach
    }
}
