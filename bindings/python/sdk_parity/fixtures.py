"""The types of a fixtures file. Generated from its schema by `make schemas`: do not edit."""
# ruff: noqa: E501, UP007, UP013

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, TypedDict, Union

if TYPE_CHECKING:
    from typing_extensions import Required

Fixtures = TypedDict(
    "Fixtures",
    {
        "description": str,
        "version": "Required[int]",
        "config": Mapping[str, object],
        "operations": "Required[Sequence['Operation']]",
        "include": Union[str, Sequence[str]],
        "header_sets": Mapping[str, Mapping[str, object]],
        "ignore_headers": Sequence[str],
        "ignore_query": Sequence[str],
        "hosts": Sequence[str],
        "capabilities": Mapping[str, str],
        "timeout_ms": int,
        "settle_ms": int,
        "clock": str,
        "seed": int,
        "secrets": Sequence[str],
        "accept_survivors": Mapping[str, str],
        "accept_findings": Mapping[str, str],
    },
    total=False,
)

Operation = TypedDict(
    "Operation",
    {
        "description": str,
        "name": "Required[str]",
        "handler": str,
        "call": Union[str, Mapping[str, str]],
        "input": object,
        "input_schema": Mapping[str, object],
        "config": Mapping[str, object],
        "env": Mapping[str, object],
        "response": object,
        "response_status": int,
        "transport": Literal["error"],
        "exchanges": Sequence["Exchange"],
        "expect": "Expect",
        "known": Mapping[str, Union[str, "Known"]],
        "cases": Union[Mapping[str, "RowOperation"], Sequence["RowOperation"]],
        "requires": Sequence[str],
        "timeout_ms": int,
        "clock": str,
        "seed": int,
        "secrets": Sequence[str],
        "fakes": Mapping[str, Sequence["Turn"]],
        "steps": Sequence["Step"],
        "contracts": Sequence[
            Union[
                Literal[
                    "retry_after_seconds",
                    "retry_after_date",
                    "idempotency_key",
                    "no_retry_on_400",
                    "max_attempts",
                    "cancelled_first",
                    "invalid_input",
                    "denied",
                    "stable_error_code",
                    "no_secret_leak",
                ],
                "Contract",
            ]
        ],
        "accept_survivors": Mapping[str, str],
        "accept_findings": Mapping[str, str],
    },
    total=False,
)

Known = TypedDict(
    "Known",
    {
        "description": str,
        "reason": "Required[str]",
        "at": Sequence[str],
    },
    total=False,
)

Exchange = TypedDict(
    "Exchange",
    {
        "description": str,
        "wire": "Wire",
        "reply": "Reply",
        "times": Sequence[object],
        "websocket": Sequence["Frame"],
        "any_order": Sequence["Exchange"],
    },
    total=False,
)

Expect = TypedDict(
    "Expect",
    {
        "description": str,
        "wire": "Wire",
        "result": object,
        "result_from": Literal["response"],
        "error": object,
        "request_only": bool,
    },
    total=False,
)

Wire = TypedDict(
    "Wire",
    {
        "description": str,
        "method": object,
        "base": str,
        "host": object,
        "path": object,
        "segments": object,
        "query": object,
        "headers": Union[str, Mapping[str, object], Sequence[Union[str, Mapping[str, object]]]],
        "signature": "Signature",
        "aborted": bool,
        "disconnects": bool,
        "after_ms": object,
        "multipart": Union[Sequence[Union["Part", "Matcher"]], "Matcher"],
        "lines": object,
        "graphql": object,
        "body": object,
        "body_keys": object,
        "xml": object,
        "form": object,
        "body_text": object,
        "body_base64": object,
    },
    total=False,
)

Part = TypedDict(
    "Part",
    {
        "description": str,
        "name": object,
        "filename": object,
        "filename*": object,
        "content_type": object,
        "headers": object,
        "text": object,
        "base64": object,
        "json": object,
    },
    total=False,
)

Reply = TypedDict(
    "Reply",
    {
        "description": str,
        "status": int,
        "headers": Mapping[str, object],
        "body": object,
        "body_text": Union[str, "Matcher"],
        "body_base64": str,
        "chunks": Sequence[Union[str, "Chunk"]],
        "events": Sequence[Union[str, "Event"]],
        "fault": Literal["refuse", "reset", "hang", "truncate"],
        "delay_ms": int,
    },
    total=False,
)

Chunk = TypedDict(
    "Chunk",
    {
        "description": str,
        "text": str,
        "base64": str,
        "delay_ms": int,
    },
    total=False,
)

Event = TypedDict(
    "Event",
    {
        "description": str,
        "event": str,
        "data": object,
        "id": str,
        "retry": int,
        "comment": str,
        "delay_ms": int,
    },
    total=False,
)

Step = TypedDict(
    "Step",
    {
        "description": str,
        "advance_ms": int,
        "handler": str,
        "call": Union[str, Mapping[str, str]],
        "input": object,
        "response": object,
        "transport": Literal["error"],
        "response_status": int,
        "exchanges": Sequence["Exchange"],
        "expect": "Expect",
        "new_client": bool,
        "cancel": Union[str, "Moment"],
        "crash": Union[str, "Moment"],
    },
    total=False,
)

Moment = TypedDict(
    "Moment",
    {
        "description": str,
        "at": str,
        "nth": int,
        "after_ms": int,
    },
    total=False,
)

Turn = TypedDict(
    "Turn",
    {
        "description": str,
        "args": object,
        "returns": object,
        "throws": str,
    },
    total=False,
)

Contract = TypedDict(
    "Contract",
    {
        "description": str,
        "contract": "Required[Literal['retry_after_seconds', 'retry_after_date', 'idempotency_key', 'no_retry_on_400', 'max_attempts', 'cancelled_first', 'invalid_input', 'denied', 'stable_error_code', 'no_secret_leak']]",
        "name": str,
        "seconds": int,
        "attempts": int,
        "header": str,
        "code": object,
        "reply": "Reply",
        "error": object,
        "input": object,
        "config": Mapping[str, object],
        "known": Mapping[str, Union[str, "Known"]],
        "requires": Sequence[str],
        "clock": str,
        "seed": int,
        "secrets": Sequence[str],
        "fakes": Mapping[str, Sequence["Turn"]],
    },
    total=False,
)

Signature = TypedDict(
    "Signature",
    {
        "description": str,
        "aws_v4": "Required['AwsV4']",
    },
    total=False,
)

AwsV4 = TypedDict(
    "AwsV4",
    {
        "description": str,
        "secret": "Required[Union[str, 'Matcher']]",
        "region": "Required[object]",
        "service": "Required[object]",
        "access_key_id": object,
    },
    total=False,
)

Frame = TypedDict(
    "Frame",
    {
        "description": str,
        "expect": object,
        "send": object,
        "send_base64": str,
        "ping": str,
        "close": int,
        "reason": str,
        "closed": object,
        "drop": bool,
        "delay_ms": int,
    },
    total=False,
)

Matcher = TypedDict(
    "Matcher",
    {
        "description": str,
        "$$any": bool,
        "$$absent": bool,
        "$$optional": object,
        "$$type": Literal["string", "number", "integer", "boolean", "null", "array", "object"],
        "$$regex": str,
        "$$range": Sequence[object],
        "$$partial": Mapping[str, object],
        "$$unordered": Sequence[object],
        "$$each": object,
        "$$capture": str,
        "$$ref": str,
        "$$template": str,
        "$$json": object,
        "$$checksum": Literal[
            "crc32",
            "crc32c",
            "crc64nvme",
            "md5",
            "sha1",
            "sha256",
            "sha512",
            "md5_hex",
            "sha1_hex",
            "sha256_hex",
        ],
        "$$by_half": Mapping[str, object],
        "$$literal": object,
        "reason": str,
    },
    total=False,
)

RowOperation = TypedDict(
    "RowOperation",
    {
        "description": str,
        "name": Union[str, Mapping[str, object]],
        "handler": Union[str, Mapping[str, object]],
        "call": Union[Union[str, Mapping[str, str]], Mapping[str, object]],
        "input": Union[object, Mapping[str, object]],
        "input_schema": Union[Mapping[str, object], Mapping[str, object]],
        "config": Union[Mapping[str, object], Mapping[str, object]],
        "env": Union[Mapping[str, object], Mapping[str, object]],
        "response": Union[object, Mapping[str, object]],
        "response_status": Union[int, Mapping[str, object]],
        "transport": Union[Literal["error"], Mapping[str, object]],
        "exchanges": Union[Sequence["Exchange"], Mapping[str, object]],
        "expect": Union["RowExpect", Mapping[str, object]],
        "known": Union[Mapping[str, Union[str, "RowKnown", Mapping[str, object]]], Mapping[str, object]],
        "requires": Union[Sequence[str], Mapping[str, object]],
        "timeout_ms": Union[int, Mapping[str, object]],
        "clock": Union[str, Mapping[str, object]],
        "seed": Union[int, Mapping[str, object]],
        "secrets": Union[Sequence[str], Mapping[str, object]],
        "fakes": Union[Mapping[str, Sequence["Turn"]], Mapping[str, object]],
        "steps": Union[Sequence["Step"], Mapping[str, object]],
        "contracts": Union[
            Sequence[
                Union[
                    Literal[
                        "retry_after_seconds",
                        "retry_after_date",
                        "idempotency_key",
                        "no_retry_on_400",
                        "max_attempts",
                        "cancelled_first",
                        "invalid_input",
                        "denied",
                        "stable_error_code",
                        "no_secret_leak",
                    ],
                    "Contract",
                ]
            ],
            Mapping[str, object],
        ],
        "accept_survivors": Union[Mapping[str, str], Mapping[str, object]],
        "accept_findings": Union[Mapping[str, str], Mapping[str, object]],
    },
    total=False,
)

RowExpect = TypedDict(
    "RowExpect",
    {
        "description": str,
        "wire": Union["RowWire", Mapping[str, object]],
        "result": Union[object, Mapping[str, object]],
        "result_from": Union[Literal["response"], Mapping[str, object]],
        "error": Union[object, Mapping[str, object]],
        "request_only": Union[bool, Mapping[str, object]],
    },
    total=False,
)

RowWire = TypedDict(
    "RowWire",
    {
        "description": str,
        "method": Union[object, Mapping[str, object]],
        "base": Union[str, Mapping[str, object]],
        "host": Union[object, Mapping[str, object]],
        "path": Union[object, Mapping[str, object]],
        "segments": Union[object, Mapping[str, object]],
        "query": Union[object, Mapping[str, object]],
        "headers": Union[
            Union[str, Mapping[str, object], Sequence[Union[str, Mapping[str, object]]]], Mapping[str, object]
        ],
        "signature": Union[object, Mapping[str, object]],
        "aborted": Union[bool, Mapping[str, object]],
        "disconnects": Union[bool, Mapping[str, object]],
        "after_ms": Union[object, Mapping[str, object]],
        "multipart": Union[Union[Sequence[Union["Part", "Matcher"]], "Matcher"], Mapping[str, object]],
        "lines": Union[object, Mapping[str, object]],
        "graphql": Union[object, Mapping[str, object]],
        "body": Union[object, Mapping[str, object]],
        "body_keys": Union[object, Mapping[str, object]],
        "xml": Union[object, Mapping[str, object]],
        "form": Union[object, Mapping[str, object]],
        "body_text": Union[object, Mapping[str, object]],
        "body_base64": Union[object, Mapping[str, object]],
    },
    total=False,
)

RowKnown = TypedDict(
    "RowKnown",
    {
        "description": str,
        "reason": Union[str, Mapping[str, object]],
        "at": Union[Sequence[str], Mapping[str, object]],
    },
    total=False,
)
