//! The fixtures' inputs. A key that is not listed here is a crash, and is never dropped in silence.

use meilisearch_sdk::key::Action;
use meilisearch_sdk::settings::Settings;
use serde::Deserialize;
use serde_json::Value;
use time::OffsetDateTime;

#[derive(Deserialize)]
pub struct Config {
    pub base_url: String,
    pub api_key: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    pub index: String,
    pub uid: String,
    pub id: Value,
    pub ids: Vec<Value>,
    pub query: Option<String>,
    pub queries: Vec<Query>,
    pub federation: Params,
    pub facet: String,
    pub filter: Option<String>,
    pub documents: Vec<Value>,
    pub settings: Value,
    pub words: Vec<String>,
    pub milliseconds: Option<u64>,
    pub rules: Value,
    pub params: Params,
    pub options: Options,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Query {
    pub index_uid: String,
    pub q: String,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Params {
    pub offset: Option<usize>,
    pub limit: Option<usize>,
    pub from: Option<u32>,
    pub reverse: Option<bool>,
    pub filter: Option<String>,
    pub fields: Option<Vec<String>>,
    pub statuses: Option<Vec<String>>,
    pub index_uids: Option<Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    pub primary_key: Option<String>,
    pub filter: Option<Vec<String>>,
    pub sort: Option<Vec<String>>,
    pub facets: Option<Vec<String>>,
    pub limit: Option<usize>,
    pub show_ranking_score: Option<bool>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub actions: Vec<Action>,
    pub indexes: Vec<String>,
    #[serde(with = "time::serde::rfc3339::option")]
    pub expires_at: Option<OffsetDateTime>,
}

impl Input {
    pub fn id(&self) -> String {
        self.id.as_str().map_or_else(|| self.id.to_string(), str::to_owned)
    }

    /// Serde reads null as "not given"; a caller asks for a reset through this method instead.
    pub fn settings(&self) -> Settings {
        let settings = Settings::deserialize(&self.settings).expect("settings");
        match self.settings.get("distinctAttribute") {
            Some(Value::Null) => settings.with_distinct_attribute(None::<&str>),
            _ => settings,
        }
    }
}

pub fn strings(owned: &Option<Vec<String>>) -> Option<Vec<&str>> {
    owned.as_ref().map(|all| all.iter().map(String::as_str).collect())
}
