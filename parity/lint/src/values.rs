//! Pinned values that look random, or like a live credential.

use crate::{Lint, expectations};
use regex::Regex;
use sdk_parity_core::bytes::from_base64;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::fixture::calls::{calls, written};
use sdk_parity_core::json::tree::places;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::mask::is_credential_name;
use sdk_parity_core::report::rules::{LIVE_CREDENTIAL, RANDOM_VALUE};
use sdk_parity_core::stream;
use sdk_parity_core::text::shorten;
use std::collections::HashSet;
use std::sync::LazyLock;

/// The forms in which well-known services issue keys.
static ISSUED: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        "[sr]k_live_[0-9A-Za-z]{16,}",
        "sk-(?:[a-z0-9]+-)*[0-9A-Za-z_]{20,}",
        "(?:AKIA|ASIA)[0-9A-Z]{16}",
        "gh[pousr]_[0-9A-Za-z]{30,}",
        "github_pat_[0-9A-Za-z_]{30,}",
        "glpat-[0-9A-Za-z_-]{20,}",
        "xox[abprs]-[0-9A-Za-z-]{20,}",
        "AIza[0-9A-Za-z_-]{35}",
        "npm_[0-9A-Za-z]{36}",
    ];
    Regex::new(&format!(r"(?-u:\b)(?:{})|-----BEGIN [A-Z ]*PRIVATE KEY-----", forms.join("|")))
        .expect("a fixed regex")
});
/// A UUID, or a long run of letters and digits.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9A-Za-z]{16,}")
        .expect("a fixed regex")
});

pub(crate) fn check(lint: &mut Lint) {
    // A key in a header set or in `config` is one finding, not one for each operation.
    let mut reported = HashSet::new();
    let fixtures = lint.fixtures;
    for (index, operation) in written(&fixtures.operations) {
        let given = LazyLock::new(|| given(operation));
        let expected =
            expectations(operation).into_iter().map(|(place, pattern)| (place, pattern.to_json(), true));
        let replies = operation.exchanges.iter().flat_map(|exchange| {
            let place = sdk_parity_core::fixture::expected::reply_place(exchange);
            exchange.reply.patterns().map(move |pattern| (place.clone(), pattern.to_json(), false))
        });
        let inputs = calls(operation).into_iter().map(|call| (call.at("/input"), call.input));
        let own = inputs
            .chain([("/config".to_owned(), &*operation.config)])
            .map(|(place, value)| (place, value.clone(), false));
        // A seed makes what is random the same in every run.
        let may_vary = operation.setting.seed.is_none();
        for (place, value, is_expected) in expected.chain(replies).chain(own) {
            for (at, text) in strings(&value).filter(|(at, _)| !is_encoded(&format!("{place}{at}"))) {
                let place = format!("{place}{at}");
                if let Some(key) = credential(&place, text, is_expected) {
                    if reported.insert(key.to_owned()) {
                        let message = format!(
                            "`{}` holds what looks like a live credential",
                            place.trim_start_matches("/expect")
                        );
                        lint.report(index, LIVE_CREDENTIAL, &place, message);
                    }
                } else if let Some(token) =
                    random_tokens(text).find(|token| is_expected && may_vary && !given.contains(token))
                {
                    let message = format!(
                        "`{}` pins `{}`, which looks random and is in no input, config or reply",
                        place.trim_start_matches("/expect"),
                        shorten(token, 8)
                    );
                    lint.report(index, RANDOM_VALUE, &place, message);
                }
            }
        }
    }
}

fn strings(value: &Json) -> impl Iterator<Item = (String, &str)> {
    places(value).into_iter().filter_map(|(at, inner)| Some((at, inner.as_str()?)))
}

fn is_encoded(place: &str) -> bool {
    place.ends_with("base64") || place.ends_with("$$regex")
}

/// Everything that the handler is given, as one text to search.
fn given(operation: &Operation) -> String {
    let mut all = operation.config.to_string();
    all.extend(calls(operation).iter().map(|call| call.input.to_string()));
    all.extend(operation.setting.fakes.values().flatten().map(|turn| turn.returns.to_string()));
    for reply in operation.exchanges.iter().map(|exchange| &exchange.reply) {
        all.extend(reply.patterns().map(|pattern| pattern.to_json().to_string()));
        all.push_str(&String::from_utf8_lossy(&stream::bytes(reply)));
    }
    all
}

/// A key in a known form, or a random token that is expected under a credential's name.
fn credential<'a>(place: &str, text: &'a str, is_expected: bool) -> Option<&'a str> {
    let is_named = || pointer::steps(place).last().is_some_and(|name| is_credential_name(name));
    let is_sent = is_expected && place.contains("/wire/");
    ISSUED
        .find(text)
        .map(|found| found.as_str())
        .or_else(|| random_tokens(text).find(|_| is_sent && is_named()))
}

fn random_tokens(text: &str) -> impl Iterator<Item = &str> {
    TOKEN.find_iter(text).map(|found| found.as_str()).filter(|token| looks_random(token))
}

/// Made-up ids repeat or count; random ones keep changing between digits and letters of either case.
fn looks_random(token: &str) -> bool {
    let bytes: Vec<u8> = token.bytes().filter(|byte| *byte != b'-').collect();
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let switches = bytes.windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count();
    let orderly = bytes.windows(2).filter(|pair| pair[1].wrapping_sub(pair[0]) <= 1).count();
    let is_text_in_base64 = from_base64(&token[..token.len() / 4 * 4])
        .is_ok_and(|decoded| decoded.iter().all(|byte| matches!(byte, b' '..=b'~')));
    let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).count();
    digits >= 2 && switches * 5 >= bytes.len() && orderly * 2 < bytes.len() && !is_text_in_base64
}
