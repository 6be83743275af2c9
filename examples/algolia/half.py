from typing import Any
from urllib.parse import urlsplit

from algoliasearch.http.exceptions import AlgoliaUnreachableHostException, RequestException
from algoliasearch.http.hosts import Host, HostsCollection
from algoliasearch.search.client import SearchClient, SearchClientSync
from algoliasearch.search.config import SearchConfig
from sdk_parity import Half


def search_config(config: dict[str, Any]) -> SearchConfig:
    urls = [urlsplit(config["base_url"]), urlsplit(config["fallback_url"])]
    settings = SearchConfig(config["app_id"], config["api_key"])
    settings.hosts = HostsCollection([Host(url.hostname, url.scheme, url.port) for url in urls])
    return settings


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, AlgoliaUnreachableHostException):
        return {"kind": "unreachable"}
    if isinstance(error, RequestException):
        return {"kind": "api", "status": error.status_code, "message": error.message}
    return {"kind": type(error).__name__, "message": str(error)}


def half_of(name: str, client_class: type[SearchClientSync] | type[SearchClient]) -> Half[Any]:
    return Half(
        name=name,
        client=lambda config: client_class.create_with_config(search_config(config)),
        close=lambda client: client.close(),
        error=describe_error,
    )


half = half_of("python", SearchClientSync)
async_half = half_of("python-async", SearchClient)
