//! Holds a target's `unsupported` list against the flags that it announces, in both directions.

use super::Target;
use crate::contract::{Announces, Contract};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::report::{Code, Mismatch};

/// `answer` stands at `path`.
pub(super) fn cross_check(
    contract: &Contract,
    target: &Target,
    announces: &Announces,
    path: &str,
    answer: &Json,
) -> Vec<Mismatch> {
    let check = |name: &String| {
        let place = match announces {
            Announces::All(list) if matches!(answer.at(list), Some(Json::Array(_))) => list.clone(),
            Announces::All(flags) => pointer::join(flags, name),
            Announces::Each(places) => places.get(name)?.clone(),
        };
        let flag = answer.at(&place);
        let is_announced = match flag {
            None | Some(Json::Null | Json::Bool(false)) => false,
            Some(Json::Array(names)) => names.iter().any(|own| own.as_str() == Some(name)),
            Some(_) => true,
        };
        let message = match (is_announced, target.unsupported.contains_key(name)) {
            (true, true) => format!("the target announces `{name}`, and its `unsupported` lists it"),
            (false, false) => {
                format!("the target does not announce `{name}`, and its `unsupported` leaves it out")
            }
            _ => return None,
        };
        let mismatch = Mismatch::new(Code::Capability, format!("{path}{place}"), message);
        Some(mismatch.between(Some((!is_announced).into()), flag.cloned()))
    };
    contract.capabilities.keys().filter_map(check).collect()
}
