//! The names of everything that `lint` and `coverage` can find.

use super::finding::Severity;

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub remedy: &'static str,
}

macro_rules! rules {
    ($list:ident: $($constant:ident = $name:literal, $severity:ident, $remedy:literal;)*) => {
        $(pub const $constant: &Rule = &Rule { name: $name, severity: Severity::$severity, remedy: $remedy };)*
        pub const $list: &[&Rule] = &[$($constant),*];
    };
}

rules! { LINT:
    UNCHECKED_BODY = "unchecked_body", Error, "give the wire a `body`, or `\"body_keys\": []` if none is sent";
    ACCEPTS_ANYTHING = "accepts_anything", Error, "pin the value, and keep matchers for the parts that vary";
    UNUSED_HEADER_SET = "unused_header_set", Warning, "name it in a wire's `headers`, or remove it";
    UNUSED_CAPTURE = "unused_capture", Warning, "check it with a `$$ref`, or write `$$type` or `$$regex` in its place";
    DUPLICATE_OPERATION = "duplicate_operation", Warning, "give it another input or reply, or remove it";
    RANDOM_VALUE = "random_value", Warning, "pass it in as input, or match it with `$$regex` or `$$capture`";
    LIVE_CREDENTIAL = "live_credential", Error, "revoke it if it is real, and use a key that is plainly fake";
    AMBIGUOUS_ESCAPE = "ambiguous_escape", Warning, "write `segments` and `query`, which compare decoded (version 2)";
    MIXED_CASE = "mixed_case", Warning, "use the API's spelling; a server ignores a name that it does not know";
    SHADOWED_CONSTANT = "shadowed_constant", Warning, "give the input a value of its own, and expect that value on the wire";
    CURSOR_NOT_SENT = "cursor_not_sent", Error, "expect the cursor in the next request";
    FILTER_LOST = "filter_lost", Error, "expect it on every page";
    ENDLESS_WALK = "endless_walk", Warning, "end with a page that has no cursor, so that the SDK must stop by itself";
    IGNORED_FAILURE = "ignored_failure", Warning, "expect an `error`, or add the exchange that retries";
    UNPINNED_IDEMPOTENCY_KEY = "unpinned_idempotency_key", Error, "`$$capture` the key in the first request, and `$$ref` it in the retry";
    NO_EXPECTATION = "no_expectation", Note, "write the expectation, or let `parity record` write it";
}

rules! { COVERAGE:
    UNKNOWN_PATH = "unknown_path", Error, "correct the path, or describe it";
    UNKNOWN_METHOD = "unknown_method", Error, "correct the method, or describe it";
    UNKNOWN_QUERY = "unknown_query", Error, "correct the name, or describe it; a server ignores a name that it does not know";
    MISSING_REQUIRED = "missing_required", Error, "send it, or describe it as optional";
    INVALID_PARAMETER = "invalid_parameter", Error, "correct the value, or its schema";
    INVALID_BODY = "invalid_body", Error, "correct the body, or its schema";
    INVALID_REPLY = "invalid_reply", Error, "write a reply that the server could send, or correct its schema";
    ONE_OF_CONFLICT = "one_of_conflict", Error, "set one member only, or describe them with `anyOf`";
    PATCH_OVERREACH = "patch_overreach", Error, "send only what the caller gave; a default overwrites the stored value";
    MISSPELT_FIELD = "misspelt_field", Warning, "correct the name, or describe it";
    HALF_FAILED = "half_failed", Error, "`parity run` shows more; `--no-halves` checks the fixtures alone";
    UNDESCRIBED = "undescribed", Note, "describe it, if the API has it";
    NOT_ENFORCED = "not_enforced", Note, "check it by other means";
    UNCOVERED_OPERATION = "uncovered_operation", Note, "`parity init --openapi FILE` drafts an operation for it";
    UNCOVERED_PARAMETER = "uncovered_parameter", Note, "add a row to `cases` that sends it";
    UNCOVERED_FIELD = "uncovered_field", Note, "add a row to `cases` that sends it";
}

/// Found by both commands, and never accepted itself.
pub const STALE_ACCEPTANCE: &Rule =
    &Rule { name: "stale_acceptance", severity: Severity::Error, remedy: "remove it from `accept_findings`" };
