from collections.abc import Iterator
from typing import Any
from urllib.request import urlopen

import boto3
from botocore.config import Config
from sdk_parity import Half

# It keeps the service models, which are slow to read.
session = boto3.Session()


def drop_metadata(http_response: Any, parsed: dict[str, Any], **_: Any) -> None:
    """Each SDK adds its own account of the HTTP exchange to a result."""
    if http_response.status_code < 300:
        del parsed["ResponseMetadata"]


def clients(config: dict[str, Any]) -> dict[str, Any]:
    def client(service: str, url: str) -> Any:
        made = session.client(
            service,
            endpoint_url=url,
            region_name=config["region"],
            aws_access_key_id=config["access_key_id"],
            aws_secret_access_key=config["secret_access_key"],
            # As the other SDKs have it unasked.
            config=Config(signature_version="v4", s3={"addressing_style": "virtual"}),
        )
        made.meta.events.register_last("after-call", drop_metadata)
        return made

    return {"s3": lambda: client("s3", config["base_url"]), "sqs": lambda: client("sqs", config["sqs_url"])}


def describe_error(error: Any) -> dict[str, Any]:
    found, status = error.response["Error"], error.response["ResponseMetadata"]["HTTPStatusCode"]
    return {"code": found["Code"], "message": found["Message"], "status": status}


def list_keys(clients: dict[str, Any], input: dict[str, Any]) -> Iterator[str]:
    for page in clients["s3"]().get_paginator("list_objects_v2").paginate(**input):
        yield from (each["Key"] for each in page.get("Contents", []))


def get_by_presigned_url(clients: dict[str, Any], input: dict[str, Any]) -> str:
    seconds = input.pop("ExpiresIn")
    with urlopen(clients["s3"]().generate_presigned_url("get_object", input, seconds)) as reply:
        return str(reply.read(), "utf-8")


half = Half(
    client=clients,
    error=describe_error,
    handlers={"list_keys": list_keys, "get_by_presigned_url": get_by_presigned_url},
)
