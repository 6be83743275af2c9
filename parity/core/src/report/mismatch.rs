//! One way in which an observation differs from what is expected.

use crate::json::Json;
use crate::observation::Late;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub code: Code,
    /// A JSON Pointer into the observation.
    pub path: String,
    pub expected: Json,
    pub actual: Json,
    /// Which of the two nulls above stand for no value at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent: Option<Absent>,
    pub message: String,
    /// A stack, or the end of a half's stderr.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Whether `known` excuses it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
    /// Whether only the start of `actual` is to be shown. It is cut once it has been masked.
    #[serde(skip)]
    pub is_preview: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absent {
    Expected,
    Actual,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    MissingHandler,
    MissingParameter,
    UnusedHandler,
    RequestCount,
    Method,
    Url,
    Query,
    Header,
    Body,
    Result,
    Error,
    EscapedRequest,
    LateRequest,
    Timeout,
    Crash,
    StaleKnown,
    SecretLeak,
    Capability,
    Regression,
    Wait,
    Step,
    Fake,
    Unstable,
    Status,
    Frame,
    Schema,
    Log,
    Exit,
    File,
    Generated,
    Signature,
}

impl Code {
    /// Whether `known` may excuse it: a difference in behaviour, and not a fault of the run.
    pub fn is_excusable(self) -> bool {
        use Code::{Body, Error, Header, Method, Query, RequestCount, Result, Url};
        matches!(self, RequestCount | Method | Url | Query | Header | Body | Result | Error)
            || matches!(self, Code::Status | Code::Frame | Code::Schema | Code::Log)
            || matches!(self, Code::Wait | Code::Step | Code::Fake | Code::Signature)
            || matches!(self, Code::Exit | Code::File | Code::Generated)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Mismatch {
    /// A mismatch with no values to compare.
    pub fn new(code: Code, path: impl Into<String>, message: impl Into<String>) -> Mismatch {
        let (expected, actual, absent) = (Json::Null, Json::Null, Some(Absent::Both));
        Mismatch {
            code,
            path: path.into(),
            expected,
            actual,
            absent,
            message: message.into(),
            detail: None,
            line: None,
            known: false,
            is_preview: false,
        }
    }

    pub fn between(self, expected: Option<Json>, actual: Option<Json>) -> Mismatch {
        let absent = match (&expected, &actual) {
            (Some(_), Some(_)) => None,
            (None, Some(_)) => Some(Absent::Expected),
            (Some(_), None) => Some(Absent::Actual),
            (None, None) => Some(Absent::Both),
        };
        Mismatch {
            expected: expected.unwrap_or_default(),
            actual: actual.unwrap_or_default(),
            absent,
            ..self
        }
    }

    pub fn with_detail(self, detail: Option<String>) -> Mismatch {
        Mismatch { detail: detail.filter(|detail| !detail.trim().is_empty()), ..self }
    }

    pub fn expected(&self) -> Option<&Json> {
        matches!(self.absent, None | Some(Absent::Actual)).then_some(&self.expected)
    }

    pub fn actual(&self) -> Option<&Json> {
        matches!(self.absent, None | Some(Absent::Expected)).then_some(&self.actual)
    }
}

impl From<Late> for Mismatch {
    fn from(Late { what, stack, .. }: Late) -> Mismatch {
        match stack {
            Some(_) => Mismatch::new(Code::Crash, "", format!("after the handler had returned: {what}"))
                .with_detail(stack),
            None => Mismatch::new(
                Code::LateRequest,
                "/requests",
                "a request started after the handler had returned; the handler or the SDK must wait for it",
            )
            .between(None, Some(what.into())),
        }
    }
}
