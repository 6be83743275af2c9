//! What the SDK's types hold, under the API's own names. Most of them cannot be serialized.

use meilisearch_sdk::client::Version;
use meilisearch_sdk::errors::Error;
use meilisearch_sdk::key::{Key, KeysResults};
use meilisearch_sdk::search::{FacetSearchResponse, FederatedMultiSearchResponse};
use meilisearch_sdk::task_info::TaskInfo;
use meilisearch_sdk::tasks::{Task, TaskType, TasksResults};
use serde::Serialize;
use serde_json::{Value, json};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

/// A struct without its fields that are `None`, which is how it holds what the reply left out.
pub fn held(value: impl Serialize) -> Value {
    match json!(value) {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, field)| !field.is_null())
            .map(|(key, field)| (key, held(field)))
            .collect(),
        other => other,
    }
}

pub fn error(error: &Error) -> Value {
    match error {
        Error::Meilisearch(api) => json!({
            "kind": "api", "message": api.error_message,
            "code": api.error_code, "type": api.error_type, "link": api.error_link,
        }),
        Error::MeilisearchCommunication(other) => json!({
            "kind": "api", "status": other.status_code, "message": other.message,
            "code": null, "type": null, "link": null,
        }),
        Error::HttpError(_) => json!({ "kind": "transport" }),
        other => json!({ "kind": "other", "message": other.to_string() }),
    }
}

pub fn version(version: Version) -> Value {
    json!({ "commitSha": version.commit_sha, "commitDate": version.commit_date, "pkgVersion": version.pkg_version })
}

pub fn facet_hits(found: FacetSearchResponse) -> Value {
    let hits: Value =
        found.facet_hits.iter().map(|hit| json!({ "value": hit.value, "count": hit.count })).collect();
    json!({ "facetHits": hits, "facetQuery": found.facet_query, "processingTimeMs": found.processing_time_ms })
}

pub fn federated_hits(found: FederatedMultiSearchResponse<Value>) -> Value {
    json!({
        "hits": found.hits, "offset": found.offset, "limit": found.limit,
        "estimatedTotalHits": found.estimated_total_hits, "processingTimeMs": found.processing_time_ms,
    })
}

pub fn task_info(info: TaskInfo) -> Value {
    json!({
        "taskUid": info.task_uid, "indexUid": info.index_uid, "status": info.status,
        "type": type_name(&info.update_type), "enqueuedAt": time(info.enqueued_at),
    })
}

pub fn task(task: Task) -> Value {
    let common = |status: &str, uid: u32, index: Option<String>, kind: TaskType, enqueued| {
        let details = match &kind {
            TaskType::IndexCreation { details: Some(details) } => {
                json!({ "primaryKey": details.primary_key })
            }
            _ => Value::Null,
        };
        json!({
            "status": status, "uid": uid, "indexUid": index,
            "type": type_name(&kind), "details": details, "enqueuedAt": time(enqueued),
        })
    };
    let (status, done) = match task {
        Task::Enqueued { content: it } => {
            return common("enqueued", it.uid, it.index_uid, it.update_type, it.enqueued_at);
        }
        Task::Processing { content: it } => {
            return common("processing", it.uid, it.index_uid, it.update_type, it.enqueued_at);
        }
        Task::Failed { content } => ("failed", content.task),
        Task::Succeeded { content } => ("succeeded", content),
    };
    let mut plain = common(status, done.uid, done.index_uid, done.update_type, done.enqueued_at);
    plain["duration"] = format!("PT{}S", done.duration.as_secs_f64()).into();
    (plain["startedAt"], plain["finishedAt"]) = (time(done.started_at), time(done.finished_at));
    plain
}

pub fn tasks(page: TasksResults) -> Value {
    let results: Value = page.results.into_iter().map(task).collect();
    json!({ "results": results, "total": page.total, "limit": page.limit, "from": page.from, "next": page.next })
}

pub fn key(key: Key) -> Value {
    let mut plain = held(json!({
        "uid": key.uid, "key": key.key, "name": key.name, "description": key.description,
        "actions": key.actions, "indexes": key.indexes,
        "createdAt": time(key.created_at), "updatedAt": time(key.updated_at),
    }));
    plain["expiresAt"] = key.expires_at.map(time).into();
    plain
}

pub fn keys(page: KeysResults) -> Value {
    json!({ "results": page.results.into_iter().map(key).collect::<Value>(), "offset": page.offset, "limit": page.limit })
}

fn time(time: OffsetDateTime) -> Value {
    time.format(&Rfc3339).expect("a time that was read as RFC 3339").into()
}

/// The variant's name, in the camel case that it was read from.
fn type_name(kind: &TaskType) -> String {
    let name: String = format!("{kind:?}").chars().take_while(char::is_ascii_alphabetic).collect();
    name[..1].to_lowercase() + &name[1..]
}
