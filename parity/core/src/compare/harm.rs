//! How much a difference between halves hurts, for the order of a report.

use crate::compare::values::{Difference, Subject};
use crate::json::{Json, pointer};
use crate::mask::is_credential_name;
use serde::Serialize;

/// From worst to mildest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    Credential,
    WrongPlace,
    DataLost,
    /// A hang or a crash.
    Failure,
    Request,
    Result,
    Header,
    Validation,
}

impl Harm {
    /// `is_given` says that the caller gave a value for this place, and not null.
    pub fn of(difference: &Difference, is_given: bool) -> Harm {
        let values = || difference.values.iter().map(|(_, own)| own.as_ref());
        match difference.subject {
            Subject::Signature => Harm::Credential,
            Subject::Header
                if pointer::steps(&difference.path).iter().any(|own| is_credential_name(own))
                    && values().flatten().any(|own| own.as_str() != Some("")) =>
            {
                Harm::Credential
            }
            Subject::Method | Subject::Url => Harm::WrongPlace,
            Subject::Query | Subject::Body if is_given && values().any(is_lost) => Harm::DataLost,
            Subject::Failure => Harm::Failure,
            // Some refuse the call.
            Subject::Count if values().any(|own| own.and_then(Json::as_u64) == Some(0)) => Harm::Validation,
            Subject::Count | Subject::Query | Subject::Body | Subject::Frame | Subject::Wait => Harm::Request,
            Subject::Calls | Subject::Fake | Subject::Step => Harm::Result,
            Subject::Ending | Subject::Result | Subject::Error => Harm::Result,
            Subject::Header => Harm::Header,
        }
    }
}

pub fn is_lost(value: Option<&Json>) -> bool {
    value.is_none_or(|own| *own == Json::Null)
}
