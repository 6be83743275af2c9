//! Between the fixtures' JSON and the half's own types.

use crate::finite::{Finite, Refusal};
use crate::half::Fault;
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::Unplain;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_path_to_error::{Path, Segment};

/// What `$$file` in an input deserializes to.
#[derive(Clone, Debug, Deserialize)]
pub struct File {
    pub name: String,
    pub content_type: Option<String>,
    #[serde(rename = "base64")]
    pub content: Bytes,
}

pub(crate) fn read<T: DeserializeOwned>(value: &Json, root: &str) -> Result<T, Fault> {
    let text = value.to_string();
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text)).map_err(|error| {
        // Its line and column are in no file of the user's.
        let cause = error.inner().to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
        Fault::Crash(format!("{} does not fit the half's type: {cause}", place(root, error.path())))
    })
}

pub(crate) fn write(value: &impl Serialize, root: &str) -> Result<Json, Fault> {
    let unplain = |path, found| Fault::Unplain(Unplain { path, found });
    serde_path_to_error::serialize(value, Finite).map_err(|error| {
        let Refusal(found) = error.inner();
        unplain(place(root, error.path()), found.clone())
    })?;
    let refused = |why: String| unplain(format!("/{root}"), format!("a value that is not JSON ({why})"));
    let text = serde_json::to_string(value).map_err(|error| refused(error.to_string()))?;
    Json::parse(&text).map_err(|error| refused(error.message))
}

fn place(root: &str, path: &Path) -> String {
    path.iter().fold(format!("/{root}"), |at, segment| match segment {
        Segment::Seq { index } => pointer::join(&at, &index.to_string()),
        Segment::Map { key } | Segment::Enum { variant: key } => pointer::join(&at, key),
        Segment::Unknown => at,
    })
}
