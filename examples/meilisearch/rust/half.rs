//! The Rust half of the root fixtures.json. Each `call` there names one of these handlers.

mod input;
mod plain;

use input::{Config, Input, strings};
use meilisearch_sdk::client::Client;
use meilisearch_sdk::documents::{DocumentDeletionQuery, DocumentQuery, DocumentsQuery};
use meilisearch_sdk::errors::Error;
use meilisearch_sdk::indexes::IndexesQuery;
use meilisearch_sdk::key::{KeyBuilder, KeyUpdater, KeysQuery};
use meilisearch_sdk::search::{FederationOptions, Selectors};
use meilisearch_sdk::tasks::TasksSearchQuery;
use sdk_parity::Half;
use serde_json::{Value, json};

type Meilisearch = Half<Client, Error>;

fn half() -> Meilisearch {
    let half =
        Half::new(|config: Config| Client::new(config.base_url, Some(config.api_key)).expect("a client"));
    let half = half
        .error(plain::error)
        .unsupported("nested_filters", "its filter is a string or a flat list")
        .unsupported("document_options", "its calls take a primary key and no other option");
    [instance, searching, documents, settings, tasks, keys].iter().fold(half, |half, add| add(half))
}

fn instance(half: Meilisearch) -> Meilisearch {
    half.handler("health", async |client, _: Input| Ok(json!({ "status": client.health().await?.status })))
        .handler("getVersion", async |client, _: Input| client.get_version().await.map(plain::version))
        .handler("getRawIndex", async |client, input: Input| client.get_raw_index(input.index).await)
        .handler("getRawIndexes", async |client, Input { params, .. }| {
            let query = IndexesQuery { client: &client, offset: params.offset, limit: params.limit };
            client.list_all_indexes_raw_with(&query).await
        })
        .handler("createIndex", async |client, input: Input| {
            client.create_index(input.index, input.options.primary_key.as_deref()).await.map(plain::task_info)
        })
        .handler("deleteIndex", async |client, input: Input| {
            client.delete_index(input.index).await.map(plain::task_info)
        })
}

fn searching(half: Meilisearch) -> Meilisearch {
    half.handler("index.search", async |client, Input { index, query, options, .. }| {
        let index = client.index(index);
        let (sort, facets) = (strings(&options.sort), strings(&options.facets));
        let mut search = index.search();
        (search.query, search.sort) = (query.as_deref(), sort.as_deref());
        (search.limit, search.show_ranking_score) = (options.limit, options.show_ranking_score);
        search.facets = facets.as_deref().map(Selectors::Some);
        strings(&options.filter).map(|filter| search.with_array_filter(filter));
        search.execute::<Value>().await.map(plain::held)
    })
    .handler("index.searchForFacetValues", async |client, input: Input| {
        let index = client.index(input.index);
        let mut search = index.facet_search(&input.facet);
        search.facet_query = input.query.as_deref();
        search.execute().await.map(plain::facet_hits)
    })
    .handler("multiSearch", async |client, Input { queries, federation, .. }| {
        let indexes: Vec<_> = queries.iter().map(|query| client.index(&query.index_uid)).collect();
        let mut search = client.multi_search();
        for (index, query) in indexes.iter().zip(&queries) {
            search.with_search_query(index.search().with_query(&query.q).build());
        }
        let options = FederationOptions { limit: federation.limit, ..FederationOptions::default() };
        search.with_federation(options).execute().await.map(plain::federated_hits)
    })
}

fn documents(half: Meilisearch) -> Meilisearch {
    half.handler("index.getDocument", async |client, input: Input| {
        let index = client.index(&input.index);
        DocumentQuery { index: &index, fields: strings(&input.params.fields) }.execute::<Value>(&input.id()).await
    })
    .handler("index.getDocuments", async |client, Input { index, params, .. }| {
        let index = client.index(index);
        let mut query = DocumentsQuery::new(&index);
        (query.fields, query.limit) = (strings(&params.fields), params.limit);
        query.filter = params.filter.as_deref();
        let page = query.execute::<Value>().await?;
        Ok(json!({ "results": page.results, "offset": page.offset, "limit": page.limit, "total": page.total }))
    })
    .handler("index.addDocuments", async |client, Input { index, documents, options, .. }| {
        client.index(index).add_documents(&documents, options.primary_key.as_deref()).await.map(plain::task_info)
    })
    .handler("index.updateDocuments", async |client, Input { index, documents, options, .. }| {
        client.index(index).add_or_update(&documents, options.primary_key.as_deref()).await.map(plain::task_info)
    })
    .handler("index.deleteDocument", async |client, input: Input| {
        client.index(&input.index).delete_document(input.id()).await.map(plain::task_info)
    })
    .handler("index.deleteDocuments", async |client, input: Input| {
        client.index(input.index).delete_documents(&input.ids).await.map(plain::task_info)
    })
    .handler("delete_documents_by_filter", async |client, input: Input| {
        let query = DocumentDeletionQuery { index: &client.index(input.index), filter: input.filter.as_deref() };
        query.execute::<Value>().await.map(plain::task_info)
    })
}

fn settings(half: Meilisearch) -> Meilisearch {
    half.handler("index.getSettings", async |client, input: Input| {
        client.index(input.index).get_settings().await.map(plain::held)
    })
    .handler("index.updateSettings", async |client, input: Input| {
        client.index(&input.index).set_settings(&input.settings()).await.map(plain::task_info)
    })
    .handler("index.getStopWords", async |client, input: Input| {
        client.index(input.index).get_stop_words().await
    })
    .handler("index.updateStopWords", async |client, input: Input| {
        client.index(input.index).set_stop_words(input.words).await.map(plain::task_info)
    })
    .handler("index.resetStopWords", async |client, input: Input| {
        client.index(input.index).reset_stop_words().await.map(plain::task_info)
    })
    .handler("index.updateSearchCutoffMs", async |client, input: Input| {
        client.index(input.index).set_search_cutoff_ms(input.milliseconds).await.map(plain::task_info)
    })
}

fn tasks(half: Meilisearch) -> Meilisearch {
    #[derive(serde::Deserialize)]
    struct Task {
        uid: Box<u32>,
    }
    half.handler("tasks.getTask", async |client, Task { uid }| client.get_task(uid).await.map(plain::task))
        .handler("tasks.waitForTask", async |client, Task { uid }| {
            client.wait_for_task(uid, None, None).await.map(plain::task)
        })
        .handler("tasks.getTasks", async |client, Input { params, .. }| {
            let mut query = TasksSearchQuery::new(&client);
            params.from.map(|from| query.with_from(from));
            params.limit.map(|limit| query.with_limit(limit.try_into().expect("a small limit")));
            params.reverse.map(|reverse| query.with_reverse(reverse));
            strings(&params.statuses).map(|statuses| query.with_statuses(statuses));
            strings(&params.index_uids).map(|uids| query.with_index_uids(uids));
            client.get_tasks_with(&query).await.map(plain::tasks)
        })
}

fn keys(half: Meilisearch) -> Meilisearch {
    half.handler("getKey", async |client, input: Input| client.get_key(input.uid).await.map(plain::key))
        .handler("getKeys", async |client, Input { params, .. }| {
            client
                .get_keys_with(&KeysQuery { offset: params.offset, limit: params.limit })
                .await
                .map(plain::keys)
        })
        .handler("createKey", async |client, Input { options, .. }| {
            let input::Options { actions, indexes, name, description, expires_at, .. } = options;
            let key = KeyBuilder { actions, indexes, name, description, expires_at, uid: None };
            client.create_key(key).await.map(plain::key)
        })
        .handler("updateKey", async |client, Input { uid, options, .. }| {
            let update = KeyUpdater { key: uid, name: options.name, description: options.description };
            client.update_key(update).await.map(plain::key)
        })
        .handler("deleteKey", async |client, input: Input| client.delete_key(input.uid).await)
        .handler("tenant_token", async |client, input: Input| {
            client.generate_tenant_token(input.uid, input.rules, None, None)
        })
}

fn main() -> std::io::Result<()> {
    half().serve()
}

#[test]
fn parity() {
    half().test("../../../fixtures.json");
}
