//! Every limit on input, in one place. `docs/limits.md` states them for users.

const MIB: usize = 1 << 20;

pub const FILE_BYTES: usize = 256 * MIB;
pub const NESTING: usize = 256;
/// What the aliases of a YAML file may expand to, in memory.
pub const ALIASED_BYTES: usize = 64 * MIB;
/// How many `include`s may lead from a fixtures file to another file.
pub const INCLUDE_DEPTH: usize = 32;
/// What `cases`, contracts, header sets, templates and regexes may add to a fixtures file, in memory.
pub const EXPANDED_BYTES: usize = 1024 * MIB;
/// How many `$ref`s of an OpenAPI description may follow each other for one value.
pub const REFERENCE_HOPS: usize = 32;
/// How many schemas they may apply to it, a repeated one counting each time.
pub const SCHEMAS_FOR_A_VALUE: usize = 100_000;
pub const BODY_BYTES: usize = 128 * MIB;
pub const UNPACKED_BYTES: usize = 128 * MIB;
/// How many values of a JSON body are held in memory at once.
pub const JSON_VALUES: usize = 4_000_000;
/// How many mismatches of one array or object are listed. The rest are counted.
pub const MISMATCHES_LISTED: usize = 1000;
pub const XML_NESTING: usize = 100;
pub const XML_NODES: u32 = 2_000_000;
/// What the entities of an XML document could expand to, at worst.
pub const XML_ENTITY_BYTES: usize = 16 * MIB;
pub const GRAPHQL_NESTING: usize = 100;
pub const GRAPHQL_TOKENS: usize = 1_000_000;
/// What a client may send on one WebSocket. Together they may be as large as a body.
pub const FRAMES: usize = 100_000;
pub const HEAD_BYTES: usize = 256 * 1024;
pub const HEADERS: usize = 256;
pub const EXCHANGES: usize = 10_000;
/// Requests beyond the script that are answered before the operation is stopped as a retry loop.
pub const EXTRA_REQUESTS: usize = 25;
pub const REGEX_BYTES: usize = 10 * MIB;
pub const PROTOCOL_LINE_BYTES: usize = 512 * MIB;
/// The longest time limit, delay or settling time that a fixture may state: one hour.
pub const WAIT_MS: u64 = 3_600_000;
/// The longest step of virtual time: a hundred years.
pub const ADVANCE_MS: u64 = 100 * 365 * 86_400_000;

pub fn mebibytes(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
