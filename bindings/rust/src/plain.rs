//! Between the fixtures' JSON and the half's own types.

use crate::finite::{Finite, Refusal};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::special::{Special, SpecialKind};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_path_to_error::{Path, Segment};
use std::cell::Cell;

const MOST_REFUSED: usize = 100;

/// What `$$file` in an input deserializes to.
#[derive(Clone, Debug, Deserialize)]
pub struct File {
    pub name: String,
    pub content_type: Option<String>,
    #[serde(rename = "base64")]
    pub content: Bytes,
}

/// A failure of the half, which never satisfies `expect.error`.
pub(crate) struct Fault(pub String);

/// A value, and where it holds something that has no JSON form.
pub(crate) type Plain = (Json, Vec<Special>);

pub(crate) fn read<T: DeserializeOwned>(value: &Json, root: &str) -> Result<T, Fault> {
    let text = value.to_string();
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(|error| {
        // Its line and column are in no file of the user's.
        let cause = error.inner().to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        Fault(format!("{} does not fit the half's type: {cause}", place(root, error.path())))
    })
}

pub(crate) fn write(value: &impl Serialize, root: &str) -> Plain {
    let not_json = |path, what| Special { path, kind: SpecialKind::NotJson(what) };
    let whole = |why: String| (Json::Null, vec![not_json(format!("/{root}"), why)]);
    let text = serde_json::to_string(value).map_err(|error| error.to_string());
    let json = match text.and_then(|text| Json::parse(&text).map_err(|error| error.message)) {
        Ok(json) => json,
        Err(why) => return whole(format!("a value that serde refuses ({why})")),
    };
    // Only an error has a path, so each number that is not finite takes a pass of its own.
    let mut special = Vec::new();
    while let Err(error) = serde_path_to_error::serialize(value, Finite(&Cell::new(special.len()))) {
        if special.len() == MOST_REFUSED {
            return whole(format!("a value with more than {MOST_REFUSED} numbers that are not finite"));
        }
        let Refusal(what) = error.inner();
        special.push(not_json(place(root, error.path()), what.clone()));
    }
    (json, special)
}

fn place(root: &str, path: &Path) -> String {
    path.iter().fold(format!("/{root}"), |at, segment| match segment {
        Segment::Seq { index } => pointer::join(&at, &index.to_string()),
        Segment::Map { key } | Segment::Enum { variant: key } => pointer::join(&at, key),
        Segment::Unknown => at,
    })
}
