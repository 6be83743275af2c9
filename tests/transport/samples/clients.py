"""Every Python client behind one call. Pools last across operations, as they do in many SDKs."""

import contextlib
import functools
import http.client
import urllib.error
import urllib.parse
import urllib.request

import aiohttp
import httpx
import httpx2
import requests
import urllib3

PATIENT = 30


@functools.cache
def shared(make, **options):
    return make(**options)


def narrow_httpx(make):
    """With one connection, a request has to wait for that of another operation."""
    return make(limits=httpx.Limits(max_connections=1))


def narrow_aiohttp():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=1))


def read_standard(response):
    return response.status, response.headers.get_all("x-tag", []), iter(lambda: response.read1(1 << 16), b"")


@contextlib.contextmanager
def via_urllib(url, method, headers, body, timeout):
    try:
        response = urllib.request.urlopen(
            urllib.request.Request(url, body, headers, method=method), None, timeout
        )
    except urllib.error.HTTPError as error:
        response = error
    with response:
        yield read_standard(response)


@contextlib.contextmanager
def via_http_client(url, method, headers, body, timeout):
    parts = urllib.parse.urlsplit(url)
    connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    with contextlib.closing(connect(parts.netloc, timeout=timeout)) as connection:
        connection.request(method, url.partition(parts.netloc)[2], body, headers)
        with connection.getresponse() as response:
            yield read_standard(response)


@contextlib.contextmanager
def via_requests(url, method, headers, body, timeout):
    options = {"headers": headers, "data": body, "timeout": (PATIENT, timeout), "stream": True}
    with shared(requests.Session).request(method, url, **options) as response:
        yield response.status_code, response.raw.headers.getlist("x-tag"), response.iter_content(None)


@contextlib.contextmanager
def via_urllib3(url, method, headers, body, timeout, **pool):
    retries = urllib3.Retry(connect=0, read=0, other=0, redirect=3)
    options = {"timeout": urllib3.Timeout(connect=PATIENT, read=timeout), "preload_content": False}
    manager = shared(urllib3.PoolManager, **pool)
    response = manager.request(method, url, headers=headers, body=body, retries=retries, **options)
    with contextlib.closing(response):
        yield response.status, response.headers.getlist("x-tag"), response.stream(None)


def httpx_options(headers, body, timeout):
    limits = (PATIENT, timeout, PATIENT, PATIENT)
    return {"headers": headers, "content": body, "timeout": limits, "follow_redirects": True}


@contextlib.contextmanager
def via_httpx(make, url, method, *rest):
    with shared(make).stream(method, url, **httpx_options(*rest)) as response:
        yield response.status_code, response.headers.get_list("x-tag"), response.iter_bytes()


@contextlib.asynccontextmanager
async def via_async_httpx(make, url, method, *rest):
    async with shared(make).stream(method, url, **httpx_options(*rest)) as response:
        yield response.status_code, response.headers.get_list("x-tag"), response.aiter_bytes()


async def http_chunks(content):
    """aiohttp's own `iter_chunks` may never end on a reply with no body."""
    while not content.at_eof():
        yield (await content.readchunk())[0]


@contextlib.asynccontextmanager
async def via_aiohttp(make, url, method, headers, body, timeout):
    options = {"headers": headers, "data": body, "timeout": aiohttp.ClientTimeout(sock_read=timeout)}
    async with shared(make).request(method, url, **options) as response:
        pieces = http_chunks(response.content)
        yield response.status, response.headers.getall("x-tag", []), pieces


SYNC = {
    "urllib": via_urllib,
    "http.client": via_http_client,
    "requests": via_requests,
    "urllib3": via_urllib3,
    "httpx": functools.partial(via_httpx, httpx.Client),
    "httpx2": functools.partial(via_httpx, httpx2.Client),
    "urllib3-narrow": functools.partial(via_urllib3, maxsize=1, block=True),
    "httpx-narrow": functools.partial(via_httpx, lambda: narrow_httpx(httpx.Client)),
}
ASYNC = {
    "httpx-async": functools.partial(via_async_httpx, httpx.AsyncClient),
    "httpx2-async": functools.partial(via_async_httpx, httpx2.AsyncClient),
    "aiohttp": functools.partial(via_aiohttp, aiohttp.ClientSession),
    "httpx-async-narrow": functools.partial(via_async_httpx, lambda: narrow_httpx(httpx.AsyncClient)),
    "aiohttp-narrow": functools.partial(via_aiohttp, narrow_aiohttp),
}


def upload(pieces):
    return (piece.encode() for piece in pieces)


async def async_upload(pieces):
    for piece in upload(pieces):
        yield piece


def arguments(base, call, stream):
    body = stream(call["pieces"]) if "pieces" in call else bytes.fromhex(call.get("hex", "")) or None
    timeout = call["timeout_ms"] / 1000 if "timeout_ms" in call else PATIENT
    return base + call["path"], call.get("method", "GET"), call.get("headers", {}), body, timeout


def seen(call, status, tags, read):
    pieces = [piece.hex() for piece in read if piece]
    return {
        "status": status,
        "tag": ", ".join(tags),
        "body": pieces if call.get("apart") else "".join(pieces),
    }


def failed(error):
    reason = getattr(error, "reason", None)
    return {"error": " ".join(type(each).__name__ for each in (error, reason) if isinstance(each, Exception))}


def view(base, call):
    """What the client makes of one call: the reply in hex, or the kind of its error. It may need awaiting."""
    if call["client"] in ASYNC:
        return async_view(base, call)
    try:
        with SYNC[call["client"]](*arguments(base, call, upload)) as (status, tags, pieces):
            return seen(call, status, tags, [next(pieces)] if call.get("leave") else pieces)
    except Exception as error:
        return failed(error)


async def async_view(base, call):
    try:
        async with ASYNC[call["client"]](*arguments(base, call, async_upload)) as (status, tags, pieces):
            read = [await anext(pieces)] if call.get("leave") else [piece async for piece in pieces]
            return seen(call, status, tags, read)
    except Exception as error:
        return failed(error)
