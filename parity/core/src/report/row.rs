//! The verdict on one operation in one half.

use super::{Code, Mismatch};
use crate::fixture::Fixtures;
use crate::mask::Mask;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Mismatches of one row that get a line of their own; finding a line means reading the operation again.
const LOCATED: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub operation: String,
    pub half: String,
    pub status: Status,
    pub mismatches: Vec<Mismatch>,
    /// The operation's place among the suite's; none for a row that is about no operation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    /// The fixtures file that `line` is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Why it is known or unsupported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Method and URL of what was sent, where the operation did not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    /// Whether its operation pins the requests alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub request_only: bool,
    /// The command that runs it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    #[serde(skip)]
    pub transcript: Option<String>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Known,
    Unsupported,
    Fail,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Row {
    /// The row of an operation, with its mismatches placed in the file and their credentials masked.
    pub fn of(fixtures: &Fixtures, index: usize, half: &str, mismatches: Vec<Mismatch>) -> Row {
        let operation = &fixtures.operations[index];
        let mut row = Row::apart(&operation.name, half, Vec::new());
        (row.index, row.line) = (Some(index), Some(operation.line));
        row.file = Some(operation.file.source.name.clone());
        row.request_only = operation.is_request_only;
        row.extend(fixtures, mismatches);
        row
    }

    /// A row that is about no operation of the file. It fails if it has a mismatch.
    pub fn apart(name: &str, half: &str, mismatches: Vec<Mismatch>) -> Row {
        let status = if mismatches.is_empty() { Status::Pass } else { Status::Fail };
        Row {
            operation: name.to_owned(),
            half: half.to_owned(),
            status,
            mismatches,
            index: None,
            file: None,
            line: None,
            reason: None,
            requests: Vec::new(),
            rerun: None,
            transcript: None,
            request_only: false,
        }
    }

    /// Whether it did not pass, and is about one operation.
    pub fn can_be_rerun(&self) -> bool {
        self.status != Status::Pass && self.index.is_some()
    }

    pub fn extend(&mut self, fixtures: &Fixtures, mismatches: Vec<Mismatch>) {
        if mismatches.is_empty() {
            return;
        }
        let operation = self.index.map(|index| &fixtures.operations[index]);
        let mask = Mask::for_operations(operation.map_or(&fixtures.operations, std::slice::from_ref));
        let operation = operation.map(|own| own.briefly());
        for mut mismatch in mismatches {
            mask.mismatch(&mut mismatch);
            if let Some(operation) = operation.as_deref().filter(|_| self.mismatches.len() < LOCATED) {
                let place = if mismatch.code == Code::StaleKnown {
                    "/known".to_owned()
                } else {
                    operation.place_of(&mismatch.path)
                };
                mismatch.line = Some(fixtures.line_in(operation, &place));
            }
            self.status = self.status.max(if mismatch.known { Status::Known } else { Status::Fail });
            self.mismatches.push(mismatch);
        }
    }
}
