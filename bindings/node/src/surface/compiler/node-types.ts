// Stands in for @types/node, which a project may lack, and which takes longer to read than most SDKs.
// Only the names matter: they tell bytes and streams from what no input can stand for.

const classes = (names: string) =>
  names
    .split(" ")
    .map((name) => `export class ${name}<A = any, B = any> { private own${name}; }`)
    .join(" ");

const MODULES = {
  buffer:
    "export import Buffer = NodeJS.Buffer; export type Blob = globalThis.Blob; export type File = globalThis.File;",
  events: `${classes("EventEmitter")} export default EventEmitter;`,
  fs: `${classes("ReadStream WriteStream")} export type PathLike = string;`,
  http: classes("Agent IncomingMessage ClientRequest ServerResponse"),
  https: classes("Agent"),
  stream: classes("Stream Readable Writable Duplex Transform PassThrough"),
  "stream/web": "export type ReadableStream<T = any> = globalThis.ReadableStream<T>;",
  url: "export type URL = globalThis.URL; export type URLSearchParams = globalThis.URLSearchParams;",
};

export const NODE_TYPES = [
  `declare namespace NodeJS { ${classes("Buffer")} export type ReadableStream = import("stream").Readable; }`,
  "type Buffer<T = any> = NodeJS.Buffer;",
  ...Object.entries(MODULES).flatMap(([name, body]) =>
    [name, `node:${name}`].map((each) => `declare module "${each}" { ${body} }`),
  ),
].join("\n");
