// The types of a fixtures file. Generated from its schema by `make schemas`: do not edit.

export interface Fixtures {
  /** Free text. */
  readonly description?: string;
  /** The format version. */
  readonly version: number;
  /** What each half builds its client from. `base_url` is where requests go. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** The calls that every half must make. */
  readonly operations: ReadonlyArray<Operation>;
  /** JSON or YAML files of shared settings, by their paths from this file. This file's own keys are laid over theirs. */
  readonly include?: string | ReadonlyArray<string>;
  /** Named sets of headers, for `wire.headers`. */
  readonly header_sets?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** Headers that count only where a wire names them. `*` stands for any text. */
  readonly ignore_headers?: ReadonlyArray<string>;
  /** Query names that count only where a wire names them. `*` stands for any text. */
  readonly ignore_query?: ReadonlyArray<string>;
  /** Hosts to steer to the mock, beside those in `config`. `*` stands for one or more labels. */
  readonly hosts?: ReadonlyArray<string>;
  /** The capabilities that `requires` may name, each with its meaning. */
  readonly capabilities?: Readonly<Record<string, string>>;
  /** The time limit of each operation. Default 10000. */
  readonly timeout_ms?: number;
  /** How long a half waits for late requests after its last operation. Default 50. */
  readonly settle_ms?: number;
  /** Makes time virtual, starting here: "2030-01-01T00:00:00Z". */
  readonly clock?: string;
  /** Fixes the random numbers, bytes and UUIDs that the SDK draws. */
  readonly seed?: number;
  /** Keys of `config` whose values must not leak into a result, an error, a log or a URL. */
  readonly secrets?: ReadonlyArray<string>;
  /** Paths at which `parity mutate` may find survivors, each with its reason. `*` stands for any text in one step. */
  readonly accept_survivors?: Readonly<Record<string, string>>;
  /** Rules of `parity lint` and `parity coverage` whose findings are accepted, each with its reason. */
  readonly accept_findings?: Readonly<Record<string, string>>;
}

export interface Operation {
  /** Free text. */
  readonly description?: string;
  /** Unique in the suite. */
  readonly name: string;
  /** The handler that runs it. Default: its name. */
  readonly handler?: string;
  /** The SDK's method, as a dotted path from the client: "customers.create". An object gives one for each half. */
  readonly call?: string | Readonly<Record<string, string>>;
  /** The arguments of `call`, or what the handler is given. `$$bytes` and `$$file` stand for bytes and files. */
  readonly input?: unknown;
  /** A JSON Schema. `parity probe` tries only the inputs that it allows. */
  readonly input_schema?: Readonly<Record<string, unknown>>;
  /** Laid over the file's `config`. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** Environment variables that are set while the client is built and used. Null unsets one. */
  readonly env?: Readonly<Record<string, unknown>>;
  /** The JSON body of a 200 reply to the one request. Default `{}`. */
  readonly response?: unknown;
  /** The status of that reply, in place of 200. */
  readonly response_status?: number;
  /** The one request is read, then the connection is reset. */
  readonly transport?: "error";
  /** Requests and their replies, in order. */
  readonly exchanges?: ReadonlyArray<Exchange>;
  /** What the handler must return or throw. */
  readonly expect?: Expect;
  /** Failures that are tolerated and shown, by half, each with its reason. */
  readonly known?: Readonly<Record<string, string | Known>>;
  /** Named rows, each laid over the operation. */
  readonly cases?: Readonly<Record<string, RowOperation>> | ReadonlyArray<RowOperation>;
  /** Capabilities. A half that lists one as unsupported is excused. */
  readonly requires?: ReadonlyArray<string>;
  /** The time limit of this operation. */
  readonly timeout_ms?: number;
  /** Makes time virtual, starting here: "2030-01-01T00:00:00Z". */
  readonly clock?: string;
  /** Fixes the random numbers, bytes and UUIDs that the SDK draws. */
  readonly seed?: number;
  /** Keys of `config` whose values must not leak into a result, an error, a log or a URL. */
  readonly secrets?: ReadonlyArray<string>;
  /** Callbacks that the context offers, each with its calls in order. */
  readonly fakes?: Readonly<Record<string, ReadonlyArray<Turn>>>;
  /** Several calls on one client, in place of `input`, `exchanges` and `expect`. */
  readonly steps?: ReadonlyArray<Step>;
  /** Ready contracts. Each makes further operations of this one. */
  readonly contracts?: ReadonlyArray<
    | "retry_after_seconds"
    | "retry_after_date"
    | "idempotency_key"
    | "no_retry_on_400"
    | "max_attempts"
    | "cancelled_first"
    | "invalid_input"
    | "denied"
    | "stable_error_code"
    | "no_secret_leak"
    | Contract
  >;
  /** Paths at which `parity mutate` may find survivors, each with its reason. `*` stands for any text in one step. */
  readonly accept_survivors?: Readonly<Record<string, string>>;
  /** Rules of `parity lint` and `parity coverage` whose findings are accepted, each with its reason. */
  readonly accept_findings?: Readonly<Record<string, string>>;
}

export interface Known {
  /** Free text. */
  readonly description?: string;
  /** Why the half fails. */
  readonly reason: string;
  /** The mismatch paths that are excused, each with its subtree. */
  readonly at?: ReadonlyArray<string>;
}

export interface Exchange {
  /** Free text. */
  readonly description?: string;
  /** The request that must be sent. */
  readonly wire?: Wire;
  /** What it is answered with. Default: 200 with no body. */
  readonly reply?: Reply;
  /** How often it comes, as `[least, most]`; `most` may be null. Default: once. */
  readonly times?: ReadonlyArray<unknown>;
  /** The request is a WebSocket handshake, and this is what follows, in order. */
  readonly websocket?: ReadonlyArray<Frame>;
  /** Exchanges that may come in any order. */
  readonly any_order?: ReadonlyArray<Exchange>;
}

export interface Expect {
  /** Free text. */
  readonly description?: string;
  /** The one request that must be sent. Without it or `exchanges`, none may be. */
  readonly wire?: Wire;
  /** What the handler returns. Beside `error`: the items that its stream gave first. */
  readonly result?: unknown;
  /** The handler returns the JSON body of the last reply. */
  readonly result_from?: "response";
  /** The handler throws, and its half's `error` function makes this of it. */
  readonly error?: unknown;
  /** Pins the requests alone: after them the call may return or throw anything. */
  readonly request_only?: boolean;
}

export interface Wire {
  /** Free text. */
  readonly description?: string;
  /** The method, in the letter case that is sent. */
  readonly method?: unknown;
  /** NAME takes `config.NAME_url` in place of `config.base_url`. */
  readonly base?: string;
  /** The host that is asked for, where it is not that of the base URL. */
  readonly host?: unknown;
  /** What follows the base URL, byte for byte; with the query if it has a `?`. */
  readonly path?: unknown;
  /** The path's segments after the base URL, each decoded once. */
  readonly segments?: unknown;
  /** Query values, decoded once. A list means a repeated name. */
  readonly query?: unknown;
  /** An object, a set's name, or a list of them merged in order. */
  readonly headers?:
    | string
    | Readonly<Record<string, unknown>>
    | ReadonlyArray<string | Readonly<Record<string, unknown>>>;
  /** The request, as it was sent, must verify. */
  readonly signature?: Signature;
  /** The client gives up before the end of its upload. */
  readonly aborted?: boolean;
  /** Whether the client hangs up before the end of the reply. Unchecked if left out. */
  readonly disconnects?: boolean;
  /** The wait since the previous reply, or since the start. */
  readonly after_ms?: unknown;
  /** The parts of any `multipart/*` body, whatever the boundary. */
  readonly multipart?: ReadonlyArray<Part | Matcher> | Matcher;
  /** An NDJSON body: one JSON value a line. */
  readonly lines?: unknown;
  /** A GraphQL request: `query`, and any `variables`, `operationName` and `extensions`. */
  readonly graphql?: unknown;
  /** The body, as a JSON value. */
  readonly body?: unknown;
  /** The exact set of the JSON body's top-level keys. */
  readonly body_keys?: unknown;
  /** An XML body, as text. An element's text or an attribute's value may be a matcher, as JSON. */
  readonly xml?: unknown;
  /** A URL-encoded body, compared like `query`. */
  readonly form?: unknown;
  /** The body, as UTF-8 text. */
  readonly body_text?: unknown;
  /** The body's bytes. */
  readonly body_base64?: unknown;
}

export interface Part {
  /** Free text. */
  readonly description?: string;
  /** The field's name. Without this key, the part must have none. */
  readonly name?: unknown;
  /** The file's name. Without this key, the part must have none. */
  readonly filename?: unknown;
  /** The file's name in the extended form, decoded. Without this key, the part must have none. */
  readonly "filename*"?: unknown;
  /** The part's type. Without this key, the part must have none. */
  readonly content_type?: unknown;
  /** The part's other headers, by lower-case name. Without this key, it must have none. */
  readonly headers?: unknown;
  /** The content, as UTF-8 text. */
  readonly text?: unknown;
  /** The content's bytes. */
  readonly base64?: unknown;
  /** The content, as a JSON value. */
  readonly json?: unknown;
}

export interface Reply {
  /** Free text. */
  readonly description?: string;
  /** Default 200. */
  readonly status?: number;
  /** A list sends the header once for each value. */
  readonly headers?: Readonly<Record<string, unknown>>;
  /** Sent as `application/json`, with numbers as written. */
  readonly body?: unknown;
  /** Sent as UTF-8. */
  readonly body_text?: string | Matcher;
  /** The body's bytes. */
  readonly body_base64?: string;
  /** The body in pieces, delivered exactly so. */
  readonly chunks?: ReadonlyArray<string | Chunk>;
  /** Server-sent events. A string is an event's data. */
  readonly events?: ReadonlyArray<string | Event>;
  /** How the connection fails, after any body that is given. */
  readonly fault?: "refuse" | "reset" | "hang" | "truncate";
  /** The wait before the reply starts. */
  readonly delay_ms?: number;
}

export interface Chunk {
  /** Free text. */
  readonly description?: string;
  /** The piece, as UTF-8. */
  readonly text?: string;
  /** The piece's bytes. */
  readonly base64?: string;
  /** The wait before this piece. */
  readonly delay_ms?: number;
}

export interface Event {
  /** Free text. */
  readonly description?: string;
  /** The event's type. */
  readonly event?: string;
  /** A string is sent as it is; any other value as JSON. */
  readonly data?: unknown;
  /** The event's id. */
  readonly id?: string;
  /** The reconnection time. */
  readonly retry?: number;
  /** A comment line before the event. */
  readonly comment?: string;
  /** The wait before this event. */
  readonly delay_ms?: number;
}

export interface Step {
  /** Free text. */
  readonly description?: string;
  /** Lets this much virtual time pass. It stands alone in its step. */
  readonly advance_ms?: number;
  /** The handler that this step calls. Default: the operation's. */
  readonly handler?: string;
  /** The SDK's method, as a dotted path from the client: "customers.create". An object gives one for each half. */
  readonly call?: string | Readonly<Record<string, string>>;
  /** What the handler is given. A `$$ref` inserts what an earlier step captured. */
  readonly input?: unknown;
  /** The JSON body of a 200 reply to the one request. Default `{}`. */
  readonly response?: unknown;
  /** The one request is read, then the connection is reset. */
  readonly transport?: "error";
  /** The status of that reply, in place of 200. */
  readonly response_status?: number;
  /** This step's requests and their replies, in order. */
  readonly exchanges?: ReadonlyArray<Exchange>;
  /** What the handler must return or throw. */
  readonly expect?: Expect;
  /** Closes the client, and builds another for this step. */
  readonly new_client?: boolean;
  /** Cancels the call at a boundary: `before_dispatch`, `after_send`, `mid_reply` or the half's own. */
  readonly cancel?: string | Moment;
  /** Kills the call and its client at a boundary: `before_send`, `after_send`, `mid_reply` or the half's own. */
  readonly crash?: string | Moment;
}

export interface Moment {
  /** Free text. */
  readonly description?: string;
  /** The boundary's name. */
  readonly at?: string;
  /** Which of its occurrences in this step. Default 1. */
  readonly nth?: number;
  /** In place of a boundary: this long after the step began. */
  readonly after_ms?: number;
}

export interface Turn {
  /** Free text. */
  readonly description?: string;
  /** The list of arguments that it must be called with. Default: none. */
  readonly args?: unknown;
  /** What it returns. Default null. */
  readonly returns?: unknown;
  /** It throws an error with this message. */
  readonly throws?: string;
}

export interface Contract {
  /** Free text. */
  readonly description?: string;
  /** Which contract. */
  readonly contract:
    | "retry_after_seconds"
    | "retry_after_date"
    | "idempotency_key"
    | "no_retry_on_400"
    | "max_attempts"
    | "cancelled_first"
    | "invalid_input"
    | "denied"
    | "stable_error_code"
    | "no_secret_leak";
  /** The end of its operation's name. Default: the contract's. */
  readonly name?: string;
  /** What `Retry-After` asks for. Default 30. */
  readonly seconds?: number;
  /** How many requests the SDK makes, the first included. */
  readonly attempts?: number;
  /** The header that holds the key. Default `idempotency-key`. */
  readonly header?: string;
  /** The `code` that the half's `error` function must give. */
  readonly code?: unknown;
  /** Laid over the reply that fails; a `fault` replaces it. */
  readonly reply?: Reply;
  /** What the handler must throw. Default: anything. */
  readonly error?: unknown;
  /** Laid over the operation's. */
  readonly input?: unknown;
  /** Laid over the operation's. */
  readonly config?: Readonly<Record<string, unknown>>;
  /** Failures of this contract that are tolerated and shown. */
  readonly known?: Readonly<Record<string, string | Known>>;
  /** Capabilities, in place of the operation's. */
  readonly requires?: ReadonlyArray<string>;
  /** Makes time virtual, starting here: "2030-01-01T00:00:00Z". */
  readonly clock?: string;
  /** Fixes the random numbers, bytes and UUIDs that the SDK draws. */
  readonly seed?: number;
  /** Keys of `config` whose values must not leak into a result, an error, a log or a URL. */
  readonly secrets?: ReadonlyArray<string>;
  /** Callbacks that the context offers, each with its calls in order. */
  readonly fakes?: Readonly<Record<string, ReadonlyArray<Turn>>>;
}

export interface Signature {
  /** Free text. */
  readonly description?: string;
  /** AWS Signature Version 4, in headers or in a presigned URL. */
  readonly aws_v4: AwsV4;
}

export interface AwsV4 {
  /** Free text. */
  readonly description?: string;
  /** The secret access key, or a `$$template` of it. */
  readonly secret: string | Matcher;
  /** The region that is signed for. */
  readonly region: unknown;
  /** The service that is signed for. */
  readonly service: unknown;
  /** The id of the key. Unchecked if left out. */
  readonly access_key_id?: unknown;
}

export interface Frame {
  /** Free text. */
  readonly description?: string;
  /** The client's next frame: its text, the JSON that it holds, or `{"base64": …}`. */
  readonly expect?: unknown;
  /** Sends a text frame: a string as it is, any other value as JSON. */
  readonly send?: unknown;
  /** Sends a binary frame. */
  readonly send_base64?: string;
  /** Sends a ping with this text, and waits for its pong. */
  readonly ping?: string;
  /** Closes with this code. */
  readonly close?: number;
  /** Beside `close`: its reason. */
  readonly reason?: string;
  /** The client closes: `true`, or an object with its `code` and `reason`. */
  readonly closed?: unknown;
  /** Ends the connection with no close frame. */
  readonly drop?: boolean;
  /** Waits this long. */
  readonly delay_ms?: number;
}

export interface Matcher {
  /** Free text. */
  readonly description?: string;
  /** Any value that is present. */
  readonly $$any?: boolean;
  /** A missing key. */
  readonly $$absent?: boolean;
  /** This, or a missing key. */
  readonly $$optional?: unknown;
  /** Any value of this type. */
  readonly $$type?: "string" | "number" | "integer" | "boolean" | "null" | "array" | "object";
  /** A string that matches in full. */
  readonly $$regex?: string;
  /** A number from low to high, ends included. */
  readonly $$range?: ReadonlyArray<unknown>;
  /** An object with these keys, and any others. */
  readonly $$partial?: Readonly<Record<string, unknown>>;
  /** These elements, in any order. */
  readonly $$unordered?: ReadonlyArray<unknown>;
  /** An array whose every element matches this. */
  readonly $$each?: unknown;
  /** Any value that is present; binds it to this name. */
  readonly $$capture?: string;
  /** The value captured under this name. */
  readonly $$ref?: string;
  /** This string, with each `{key}` filled from `config`. */
  readonly $$template?: string;
  /** A string that holds JSON matching this. */
  readonly $$json?: unknown;
  /** In a header: this checksum of the request's body. */
  readonly $$checksum?:
    | "crc32"
    | "crc32c"
    | "crc64nvme"
    | "md5"
    | "sha1"
    | "sha256"
    | "sha512"
    | "md5_hex"
    | "sha1_hex"
    | "sha256_hex";
  /** An accepted difference, pinned for each half. */
  readonly $$by_half?: Readonly<Record<string, unknown>>;
  /** This value, with no matchers inside. */
  readonly $$literal?: unknown;
  /** Beside `$$by_half`: why the halves differ. */
  readonly reason?: string;
}

export interface RowOperation {
  /** Free text. */
  readonly description?: string;
  /** Unique in the suite. */
  readonly name?: string | Readonly<Record<string, unknown>>;
  /** The handler that runs it. Default: its name. */
  readonly handler?: string | Readonly<Record<string, unknown>>;
  /** The SDK's method, as a dotted path from the client: "customers.create". An object gives one for each half. */
  readonly call?: string | Readonly<Record<string, string>> | Readonly<Record<string, unknown>>;
  /** The arguments of `call`, or what the handler is given. `$$bytes` and `$$file` stand for bytes and files. */
  readonly input?: unknown | Readonly<Record<string, unknown>>;
  /** A JSON Schema. `parity probe` tries only the inputs that it allows. */
  readonly input_schema?: Readonly<Record<string, unknown>> | Readonly<Record<string, unknown>>;
  /** Laid over the file's `config`. */
  readonly config?: Readonly<Record<string, unknown>> | Readonly<Record<string, unknown>>;
  /** Environment variables that are set while the client is built and used. Null unsets one. */
  readonly env?: Readonly<Record<string, unknown>> | Readonly<Record<string, unknown>>;
  /** The JSON body of a 200 reply to the one request. Default `{}`. */
  readonly response?: unknown | Readonly<Record<string, unknown>>;
  /** The status of that reply, in place of 200. */
  readonly response_status?: number | Readonly<Record<string, unknown>>;
  /** The one request is read, then the connection is reset. */
  readonly transport?: "error" | Readonly<Record<string, unknown>>;
  /** Requests and their replies, in order. */
  readonly exchanges?: ReadonlyArray<Exchange> | Readonly<Record<string, unknown>>;
  /** What the handler must return or throw. */
  readonly expect?: RowExpect | Readonly<Record<string, unknown>>;
  /** Failures that are tolerated and shown, by half, each with its reason. */
  readonly known?:
    | Readonly<Record<string, string | RowKnown | Readonly<Record<string, unknown>>>>
    | Readonly<Record<string, unknown>>;
  /** Capabilities. A half that lists one as unsupported is excused. */
  readonly requires?: ReadonlyArray<string> | Readonly<Record<string, unknown>>;
  /** The time limit of this operation. */
  readonly timeout_ms?: number | Readonly<Record<string, unknown>>;
  /** Makes time virtual, starting here: "2030-01-01T00:00:00Z". */
  readonly clock?: string | Readonly<Record<string, unknown>>;
  /** Fixes the random numbers, bytes and UUIDs that the SDK draws. */
  readonly seed?: number | Readonly<Record<string, unknown>>;
  /** Keys of `config` whose values must not leak into a result, an error, a log or a URL. */
  readonly secrets?: ReadonlyArray<string> | Readonly<Record<string, unknown>>;
  /** Callbacks that the context offers, each with its calls in order. */
  readonly fakes?: Readonly<Record<string, ReadonlyArray<Turn>>> | Readonly<Record<string, unknown>>;
  /** Several calls on one client, in place of `input`, `exchanges` and `expect`. */
  readonly steps?: ReadonlyArray<Step> | Readonly<Record<string, unknown>>;
  /** Ready contracts. Each makes further operations of this one. */
  readonly contracts?:
    | ReadonlyArray<
        | "retry_after_seconds"
        | "retry_after_date"
        | "idempotency_key"
        | "no_retry_on_400"
        | "max_attempts"
        | "cancelled_first"
        | "invalid_input"
        | "denied"
        | "stable_error_code"
        | "no_secret_leak"
        | Contract
      >
    | Readonly<Record<string, unknown>>;
  /** Paths at which `parity mutate` may find survivors, each with its reason. `*` stands for any text in one step. */
  readonly accept_survivors?: Readonly<Record<string, string>> | Readonly<Record<string, unknown>>;
  /** Rules of `parity lint` and `parity coverage` whose findings are accepted, each with its reason. */
  readonly accept_findings?: Readonly<Record<string, string>> | Readonly<Record<string, unknown>>;
}

export interface RowExpect {
  /** Free text. */
  readonly description?: string;
  /** The one request that must be sent. Without it or `exchanges`, none may be. */
  readonly wire?: RowWire | Readonly<Record<string, unknown>>;
  /** What the handler returns. Beside `error`: the items that its stream gave first. */
  readonly result?: unknown | Readonly<Record<string, unknown>>;
  /** The handler returns the JSON body of the last reply. */
  readonly result_from?: "response" | Readonly<Record<string, unknown>>;
  /** The handler throws, and its half's `error` function makes this of it. */
  readonly error?: unknown | Readonly<Record<string, unknown>>;
  /** Pins the requests alone: after them the call may return or throw anything. */
  readonly request_only?: boolean | Readonly<Record<string, unknown>>;
}

export interface RowWire {
  /** Free text. */
  readonly description?: string;
  /** The method, in the letter case that is sent. */
  readonly method?: unknown | Readonly<Record<string, unknown>>;
  /** NAME takes `config.NAME_url` in place of `config.base_url`. */
  readonly base?: string | Readonly<Record<string, unknown>>;
  /** The host that is asked for, where it is not that of the base URL. */
  readonly host?: unknown | Readonly<Record<string, unknown>>;
  /** What follows the base URL, byte for byte; with the query if it has a `?`. */
  readonly path?: unknown | Readonly<Record<string, unknown>>;
  /** The path's segments after the base URL, each decoded once. */
  readonly segments?: unknown | Readonly<Record<string, unknown>>;
  /** Query values, decoded once. A list means a repeated name. */
  readonly query?: unknown | Readonly<Record<string, unknown>>;
  /** An object, a set's name, or a list of them merged in order. */
  readonly headers?:
    | string
    | Readonly<Record<string, unknown>>
    | ReadonlyArray<string | Readonly<Record<string, unknown>>>
    | Readonly<Record<string, unknown>>;
  /** The request, as it was sent, must verify. */
  readonly signature?: unknown | Readonly<Record<string, unknown>>;
  /** The client gives up before the end of its upload. */
  readonly aborted?: boolean | Readonly<Record<string, unknown>>;
  /** Whether the client hangs up before the end of the reply. Unchecked if left out. */
  readonly disconnects?: boolean | Readonly<Record<string, unknown>>;
  /** The wait since the previous reply, or since the start. */
  readonly after_ms?: unknown | Readonly<Record<string, unknown>>;
  /** The parts of any `multipart/*` body, whatever the boundary. */
  readonly multipart?: ReadonlyArray<Part | Matcher> | Matcher | Readonly<Record<string, unknown>>;
  /** An NDJSON body: one JSON value a line. */
  readonly lines?: unknown | Readonly<Record<string, unknown>>;
  /** A GraphQL request: `query`, and any `variables`, `operationName` and `extensions`. */
  readonly graphql?: unknown | Readonly<Record<string, unknown>>;
  /** The body, as a JSON value. */
  readonly body?: unknown | Readonly<Record<string, unknown>>;
  /** The exact set of the JSON body's top-level keys. */
  readonly body_keys?: unknown | Readonly<Record<string, unknown>>;
  /** An XML body, as text. An element's text or an attribute's value may be a matcher, as JSON. */
  readonly xml?: unknown | Readonly<Record<string, unknown>>;
  /** A URL-encoded body, compared like `query`. */
  readonly form?: unknown | Readonly<Record<string, unknown>>;
  /** The body, as UTF-8 text. */
  readonly body_text?: unknown | Readonly<Record<string, unknown>>;
  /** The body's bytes. */
  readonly body_base64?: unknown | Readonly<Record<string, unknown>>;
}

export interface RowKnown {
  /** Free text. */
  readonly description?: string;
  /** Why the half fails. */
  readonly reason?: string | Readonly<Record<string, unknown>>;
  /** The mismatch paths that are excused, each with its subtree. */
  readonly at?: ReadonlyArray<string> | Readonly<Record<string, unknown>>;
}
