//! A GraphQL request, in a body or in the query of a GET. Its document is written out in one way, so
//! that blank space, commas, comments and the quoting of strings make no difference.

use super::format::{Content, Format, Written};
use super::{json, text};
use crate::json::Json;
use crate::limits::{GRAPHQL_NESTING, GRAPHQL_TOKENS};
use apollo_parser::cst::{self, CstNode, Definition};
use apollo_parser::{Parser, SyntaxKind, SyntaxToken};

pub const FORMAT: Format = Format {
    key: "graphql",
    since: 2,
    doc: "A GraphQL request: `query`, and any `variables`, `operationName` and `extensions`.",
    written: Written::Graphql,
    recognises: |content| is_bare(content) || memchr::memmem::find(content.bytes, b"\"query\"").is_some(),
    decode,
    encode: |request, original| match request.get("query").and_then(Json::as_str) {
        Some(document) if is_bare(original) && request.as_object().is_some_and(|own| own.len() == 1) => {
            document.into()
        }
        _ => request.to_string().into(),
    },
};

pub const PARAMETERS: [&str; 4] = ["query", "variables", "operationName", "extensions"];

/// Whether the body is the document alone.
fn is_bare(content: Content) -> bool {
    content.is_labelled("application/graphql") && !content.is_labelled("json")
}

fn decode(content: Content) -> Result<Json, String> {
    let mut request = match is_bare(content) {
        true => Json::object([("query", text::read(content.bytes)?.into())]),
        false => json::read(content.bytes)?,
    };
    normalise(&mut request).map(|()| request)
}

/// Decodes the parameters in a URL's query, which is given by name. On an error it is unchanged.
pub fn decode_in_query(query: &mut Json) -> Result<(), String> {
    normalise(query)?;
    for name in ["/variables", "/extensions"] {
        if let Some(value) = query.at_mut(name)
            && let Some(Ok(parsed)) = value.as_str().map(Json::parse)
        {
            *value = parsed;
        }
    }
    Ok(())
}

fn normalise(request: &mut Json) -> Result<(), String> {
    let Some(Json::String(query)) = request.at_mut("/query") else {
        return Err("there is no GraphQL `query`".to_owned());
    };
    *query = document(query)?;
    Ok(())
}

pub fn document(text: &str) -> Result<String, String> {
    let tree = Parser::new(text).recursion_limit(GRAPHQL_NESTING).token_limit(GRAPHQL_TOKENS).parse();
    if let Some(error) = tree.errors().next() {
        return Err(match error.is_limit() {
            true => {
                format!("the query is past the limit of {GRAPHQL_NESTING} levels or {GRAPHQL_TOKENS} tokens")
            }
            false => format!("the query is not GraphQL, at byte {}: {}", error.index(), error.message()),
        });
    }
    let mut written = String::new();
    for definition in tree.document().definitions() {
        let has_needless_keyword = match &definition {
            Definition::OperationDefinition(own) => {
                own.operation_type().is_some_and(|kind| kind.query_token().is_some())
                    && own.syntax().children().count() == 2
            }
            Definition::FragmentDefinition(_) => false,
            _ => return Err("the query defines types, and a request cannot".to_owned()),
        };
        let tokens = definition.syntax().descendants_with_tokens().filter_map(|own| own.into_token());
        for token in tokens.filter_map(spelling).skip(usize::from(has_needless_keyword)) {
            let is_joined = written.is_empty()
                || written.ends_with(['(', '[', '$', '@', '.'])
                || token.starts_with(['(', ')', ']', ':', '!']);
            written.extend([if is_joined { "" } else { " " }, &token]);
        }
    }
    Ok(written)
}

fn spelling(token: SyntaxToken) -> Option<String> {
    match (token.kind(), token.parent().and_then(cst::StringValue::cast)) {
        (SyntaxKind::WHITESPACE | SyntaxKind::COMMENT | SyntaxKind::COMMA, _) => None,
        (_, Some(string)) => Some(Json::from(String::from(string)).to_string()),
        _ => Some(token.text().to_owned()),
    }
}
