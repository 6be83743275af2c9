// What the driver asks in order to call a method by name, and its answers: the JSON forms of the types in
// parity/surface.

export type Request =
  | { command: "members" }
  | { command: "enter"; from: number; member: string; how: "get" | "call" | "type"; overload: number }
  | { command: "signatures"; from: number; member: string }
  | { command: "definitions"; ids: string[] }
  | { command: "build"; positional: Argument[] }
  | { command: "invoke"; from: number; member: string; is_interruptible: boolean; is_cancelled: boolean };

export type MemberKind = "method" | "object" | "other";

export interface Native {
  kind: "date_time" | "big_integer" | "url" | "bytes" | "file" | "stream" | "signal";
  class: string;
}

export type Type =
  | "any"
  | "null"
  | "boolean"
  | "number"
  | "string"
  | { literal: unknown }
  | { list: Type }
  | { set: Type }
  | { tuple: Type[] }
  | { map: Type }
  | { union: Type[] }
  | { native: Native }
  | { named: string }
  | { opaque: string };

export interface Field {
  name: string;
  wire_name?: string;
  type: Type;
  required: boolean;
  passing?: "rest";
}

export interface Definition {
  name: string;
  form: "record" | "model" | "wrapper" | "alias";
  fields?: Field[];
  extra?: Type;
  extra_field?: string;
  inner?: Type;
  /** Ours alone: how a model or a wrapper is made. */
  recipe?: Recipe;
}

export interface Recipe {
  module: string;
  export: string;
  /** What the constructor takes: these fields in order, or all of them in one object. Others are assigned. */
  takes: string[] | "object";
}

export interface Signature {
  parameters: Field[];
  returns_resource?: string;
  is_async?: boolean;
  is_deprecated?: boolean;
  is_constructor?: boolean;
}

export type Argument =
  | "omitted"
  | { plain: unknown }
  | { list: Argument[] }
  | { set: Argument[] }
  | { tuple: Argument[] }
  | { object: Record<string, Argument> }
  | { native: { type: Native; value: unknown } }
  | { model: { id: string; fields: Arguments; extra: Arguments; read_back: boolean } }
  | { wrapper: { id: string; value: Argument; read_back: boolean } };

export type Arguments = Record<string, Argument>;

/** A file, then the steps from it to a type. Any process can follow it: see compiler/types.ts. */
export type Address = [file: string, ...steps: string[]];

/** What is known of one object. */
export interface Description {
  class: string;
  is_mapping: boolean;
  members: Record<string, MemberKind>;
  type?: Address;
  /** The module that exports the command classes which this client sends, and the members that they are. */
  commands?: { module: string; members: string[] };
}
