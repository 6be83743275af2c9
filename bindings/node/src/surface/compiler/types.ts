// Turns the types of one program into the driver's model, and finds a type again from its address.
//
// The steps of an address:
//   client:N       the Nth `client` function in the file
//   module         the file's exports, or those of the package that it imports

//   at:POS:FILE    the type that is declared there
//   class  new     the class of an instance, and the instance of a class
//   .NAME  ()      a member, and what a call gives; `():N` prefers the Nth overload
//   field:KEY  parameter:KEY    a type with no declaration of its own, inside the fields or parameters

import { dirname, relative, resolve } from "node:path";
import { ts } from "@ts-morph/common";
import { digest } from "../cache.js";
import type { Address, Definition, Field, Native, Signature, Type } from "../contract.js";
import { EXTRA_FIELD } from "../wire-names.js";
import { isJavaScript } from "./declarations.js";
import {
  isBuiltInSymbol,
  isCallable,
  isPromise,
  isResource,
  isUnknown,
  nameOfType,
  placeOf,
  resultOf,
} from "./members.js";
import { constructionOf, dataProperties, needsInstance, wireNames } from "./models.js";
import { createProgram, PACKAGE_IMPORT } from "./programs.js";
import { clientProperties, nameOf, unnamedParameter, untypedSignature } from "./syntax.js";

const { TypeFlags, SymbolFlags } = ts;

/** Each holds a checker, which takes tens of megabytes. */
const MOST_READERS = 4;

const NATIVES = new Map<string, Native["kind"]>([
  ["Date", "date_time"],
  ["URL", "url"],
  ["AbortSignal", "signal"],
  ...["Buffer", "Uint8Array", "ArrayBuffer", "ArrayBufferView"].map((name) => [name, "bytes"] as const),
  ...["Blob", "File"].map((name) => [name, "file"] as const),
  ...["Readable", "ReadStream", "ReadableStream", "Stream"].map((name) => [name, "stream"] as const),
]);

/** Where a type was met: inside what, and under which name. */
interface Place {
  owner: Address;
  part: "field" | "parameter";
  label: string;
  /** The types around it, by which one that holds itself is noticed. */
  around: ts.Type[];
}

const readers = new Map<string, TypeReader>();

export function readerOf([root]: Address): TypeReader {
  const reader = readers.get(root) ?? new TypeReader(root);
  readers.delete(root);
  readers.set(root, reader);
  if (readers.size > MOST_READERS) readers.delete(readers.keys().next().value as string);
  return reader;
}

export class TypeReader {
  readonly checker: ts.TypeChecker;
  readonly #program: ts.Program;
  readonly #types = new Map<string, ts.Type | undefined>();
  readonly #ids = new Map<ts.Type, string>();

  constructor(private readonly root: string) {
    this.#program = createProgram(root);
    this.checker = this.#program.getTypeChecker();
  }

  /** None if nothing is there, or only `any`. */
  typeAt(address: Address): ts.Type | undefined {
    const id = JSON.stringify(address);
    if (!this.#types.has(id)) {
      const type = this.#follow(address);
      this.#types.set(id, type && !isUnknown(type) ? type : undefined);
    }
    return this.#types.get(id);
  }

  /** Of a function, or of a class for its constructor. */
  signatures(address: Address): Signature[] {
    const type = this.typeAt(address);
    const is_constructor = !!type && !isCallable(type);
    const signatures = (is_constructor ? type.getConstructSignatures() : type?.getCallSignatures()) ?? [];
    return signatures.map((each, index) => ({ ...this.#signature(each, address, index), is_constructor }));
  }

  definition(address: Address): Definition {
    const { checker } = this;
    const type = this.typeAt(address);
    if (!type) throw new Error(`the types in ${this.root} have changed while they were read`);
    const name = nameOfType(type);
    const place = (label: string): Place => ({ owner: address, part: "field", label, around: [] });
    const inner = this.#structure(type, { ...place(""), around: [type] });
    if (inner) return { name, form: "alias", inner };

    const construction = needsInstance(checker, type) ? constructionOf(checker, type) : undefined;
    const names = wireNames(type);
    const index = checker.getIndexInfosOfType(type).find((each) => !(each.type.flags & TypeFlags.Never));
    const definition: Definition & { fields: Field[] } = {
      name,
      form: construction ? "model" : "record",
      fields: [],
      extra: index && this.#convert(index.type, place("")),
      recipe: construction?.recipe,
    };
    for (const symbol of construction?.fields ?? dataProperties(checker, type)) {
      const field = this.#field(symbol, symbol.name, place(symbol.name));
      const wireName = names.get(field.name);
      const isGenerated = names.size > 0 && (wireName ?? field.name) === field.name;
      if (isGenerated && field.name === EXTRA_FIELD && typeof field.type === "object" && "map" in field.type)
        [definition.extra, definition.extra_field] = [field.type.map, field.name];
      // A generated class sends only the fields that it lists.
      else if (names.size === 0 || wireName !== undefined || !field.name.startsWith("_"))
        definition.fields.push({ ...field, wire_name: wireName === field.name ? undefined : wireName });
    }
    const [only, ...others] = definition.fields;
    const isWrapper =
      only &&
      others.length === 0 &&
      construction?.recipe.takes[0] === only.name &&
      !checker.getPropertyOfType(type, only.name);
    return isWrapper
      ? { name, form: "wrapper", inner: only.type, recipe: { ...construction.recipe, takes: ["value"] } }
      : definition;
  }

  /** The step that leads to a declaration. */
  stepTo(declaration: ts.Node): string {
    const file = relative(dirname(this.root), declaration.getSourceFile().fileName);
    return `at:${declaration.end}:${file}`;
  }

  #follow(address: Address): ts.Type | undefined {
    const { checker } = this;
    const [step, owner] = [address.at(-1) as string, address.slice(0, -1) as Address];
    const [kind, argument = "", ...rest] = step.split(":");
    const root = this.#program.getSourceFile(this.root);
    if (kind === "at") return this.#declaredAt(resolve(dirname(this.root), rest.join(":")), Number(argument));
    if (kind === "client") {
      const client = root && clientProperties(root)[Number(argument)]?.client;
      return client && checker.getTypeAtLocation(client);
    }
    if (kind === "module") {
      const first = this.root.endsWith(PACKAGE_IMPORT)
        ? (root?.statements[0] as ts.ImportDeclaration | undefined)?.moduleSpecifier
        : root;
      const module = first && checker.getSymbolAtLocation(first);
      return (
        module && checker.getTypeOfSymbol(module.exports?.get(ts.InternalSymbolName.ExportEquals) ?? module)
      );
    }
    const from = this.typeAt(owner);
    if (!from) return undefined;
    if (kind === "field") this.definition(owner);
    else if (kind === "parameter") this.signatures(owner);
    else if (kind === "()") {
      const results = from.getCallSignatures().map((each) => resultOf(checker, each));
      const preferred = [results[Number(argument)], ...results];
      return preferred.find((each) => each && isResource(checker, each)) ?? results[0];
    } else if (kind === "class") return from.getSymbol() && checker.getTypeOfSymbol(from.symbol);
    else if (kind === "new") return from.getConstructSignatures()[0]?.getReturnType();
    else {
      const member = checker.getPropertyOfType(from, step.slice(1));
      const type = member ? checker.getTypeOfSymbol(member) : from.getStringIndexType();
      return type && checker.getNonNullableType(type);
    }
    return this.#types.get(JSON.stringify(address));
  }

  #declaredAt(file: string, end: number): ts.Type | undefined {
    const find = (node: ts.Node): ts.Node | undefined => {
      if (node.pos >= end || node.end < end) return undefined;
      return ts.forEachChild(node, find) ?? (node.end === end && isDeclaration(node) ? node : undefined);
    };
    const source = this.#program.getSourceFile(file);
    const node = source && find(source);
    const type = node && this.checker.getTypeAtLocation(node);
    return node && ts.isClassExpression(node) ? type?.getConstructSignatures()[0]?.getReturnType() : type;
  }

  #signature(signature: ts.Signature, owner: Address, overload: number): Signature {
    const { checker } = this;
    const declaration = signature.declaration as ts.SignatureDeclaration | undefined;
    const result = resultOf(checker, signature);
    const returns_resource = isResource(checker, result) ? (placeOf(result) ?? "object") : undefined;
    const source = declaration?.getSourceFile();
    // What the compiler infers from a default value is narrower than what the function takes.
    if (
      declaration &&
      source &&
      isJavaScript(source.fileName) &&
      !declaration.parameters.some(ts.getJSDocType)
    )
      return { ...untypedSignature(declaration), returns_resource };

    const parameters = signature.parameters.flatMap((symbol, index): Field[] => {
      const own = symbol.valueDeclaration as ts.ParameterDeclaration | undefined;
      const name = own && !nameOf(own) ? unnamedParameter(index) : symbol.name;
      const place: Place = { owner, part: "parameter", label: `${overload} ${index}`, around: [] };
      const field = this.#field(symbol, name, place);
      if (!own?.dotDotDotToken) return [field];
      const type = checker.getTypeOfSymbol(symbol);
      if (!checker.isTupleType(type)) {
        const item = typeof field.type === "object" && "list" in field.type ? field.type.list : "any";
        return [{ name, type: item, required: false, passing: "rest" }];
      }
      const { elementFlags, labeledElementDeclarations: labels } = (type as ts.TupleTypeReference).target;
      return checker.getTypeArguments(type as ts.TypeReference).map((item, at) => ({
        name: nameOf(labels?.[at] ?? {}) ?? unnamedParameter(index + at),
        type: this.#convert(item, place),
        required: elementFlags[at] === ts.ElementFlags.Required && !canBeLeftOut(item),
        passing: (elementFlags[at] as number) & ts.ElementFlags.Variable ? "rest" : undefined,
      }));
    });
    const comments = declaration && source?.text.slice(declaration.pos, declaration.getStart(source));
    return {
      parameters,
      returns_resource,
      is_async: isPromise(checker, signature.getReturnType()),
      is_deprecated: !!comments?.includes("@deprecated"),
    };
  }

  #field(symbol: ts.Symbol, name: string, place: Place): Field {
    const [type, own] = [this.checker.getTypeOfSymbol(symbol), symbol.valueDeclaration];
    const isOptional =
      own && ts.isParameter(own)
        ? this.checker.isOptionalParameter(own)
        : symbol.flags & SymbolFlags.Optional;
    return { name, type: this.#convert(type, place), required: !isOptional && !canBeLeftOut(type) };
  }

  #convert(given: ts.Type, place: Place): Type {
    const isGeneric = given.flags & TypeFlags.Instantiable && !(given.flags & TypeFlags.StringLike);
    const type = isGeneric ? this.checker.getBaseConstraintOfType(given) : given;
    if (!type) return "any";
    const isRecursive = place.around.includes(type) || place.around.length > 20;
    const found = isRecursive
      ? undefined
      : this.#structure(type, { ...place, around: [...place.around, type] });
    return found ?? { named: this.#idOf(type, place) };
  }

  /** None for an object with fields, which has a definition. */
  #structure(type: ts.Type, place: Place): Type | undefined {
    const { checker } = this;
    const { flags } = type;
    const convert = (inner: ts.Type | undefined): Type => (inner ? this.#convert(inner, place) : "any");
    if (isUnknown(type)) return "any";
    if (flags & TypeFlags.Boolean) return "boolean";
    if (type.isUnion()) return union(type.types.filter((each) => !canBeLeftOut(each)).map(convert));
    if (type.isStringLiteral() || type.isNumberLiteral()) return { literal: type.value };
    if (flags & TypeFlags.BooleanLiteral) return { literal: checker.typeToString(type) === "true" };
    if (flags & TypeFlags.StringLike) return "string";
    if (flags & TypeFlags.NumberLike) return "number";
    if (flags & TypeFlags.BigIntLike) return { native: { kind: "big_integer", class: "BigInt" } };
    if (flags & TypeFlags.Null) return "null";
    if (flags & TypeFlags.NonPrimitive) return { map: "any" };
    if (type.isIntersection()) {
      // A brand, as in `string & {}`, adds nothing that an input could give.
      const base = type.types.find(
        (each) =>
          !(each.flags & (TypeFlags.Object | TypeFlags.NonPrimitive | TypeFlags.Instantiable)) ||
          (isBuiltInSymbol(each.getSymbol()) && needsInstance(checker, each)),
      );
      if (base) return convert(base);
    } else if (!(flags & TypeFlags.Object)) return { opaque: checker.typeToString(type) };

    const items = () => checker.getTypeArguments(type as ts.TypeReference);
    if (checker.isTupleType(type)) {
      const { minLength, elementFlags } = (type as ts.TupleTypeReference).target;
      const types = items().slice(0, elementFlags.length).map(convert);
      return minLength === types.length ? { tuple: types } : { list: union(types) };
    }
    if (checker.isArrayLikeType(type)) return { list: convert(type.getNumberIndexType()) };
    const name = type.getSymbol()?.name ?? "";
    if (isBuiltInSymbol(type.getSymbol())) {
      const kind = NATIVES.get(name);
      if (kind) return { native: { kind, class: name } };
      if (name === "Set" || name === "ReadonlySet") return { set: convert(items()[0]) };
      if (name === "Iterable" || name === "ArrayLike") return { list: convert(items()[0]) };
      if (name === "Object") return "any";
      if (["String", "Number", "Boolean"].includes(name)) return name.toLowerCase() as Type;
    }
    const isCode = isCallable(type) || type.getConstructSignatures().length > 0;
    if (isCode) return { opaque: nameOfType(type) || "function" };
    if (needsInstance(checker, type)) {
      if (!isBuiltInSymbol(type.getSymbol()) && constructionOf(checker, type)) return undefined;
      return lookAlike(checker, type) ?? { opaque: nameOfType(type) || "object" };
    }
    if (checker.getPropertiesOfType(type).length > 0) return undefined;
    const [index] = checker.getIndexInfosOfType(type);
    if (index) return index.type.flags & TypeFlags.Never ? undefined : { map: convert(index.type) };
    // An interface with no fields takes none, while `{}` takes anything.
    return type.isClassOrInterface() ? undefined : "any";
  }

  #idOf(type: ts.Type, { owner, part, label }: Place): string {
    const declaration = [type.aliasSymbol, type.getSymbol()]
      .map((symbol) => symbol?.declarations?.find(isDeclaration))
      .find((node) => node && this.typeAt([this.root, this.stepTo(node)]) === type);
    let id = declaration && JSON.stringify([this.root, this.stepTo(declaration)]);
    if (!id) {
      // Sorted, since the order of a union depends on what the checker has seen before.
      const words = this.checker
        .typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation)
        .match(/\w+/g)
        ?.sort();
      for (let count = 0; !id || (this.#types.get(id) ?? type) !== type; count += 1)
        id = JSON.stringify([...owner, `${part}:${digest(label, words, count).slice(0, 10)}`]);
      this.#types.set(id, type);
    }
    // The first stands, so that a type which holds itself has one id.
    if (!this.#ids.has(type)) this.#ids.set(type, id);
    return this.#ids.get(type) as string;
  }
}

function isDeclaration(node: ts.Node): boolean {
  return (
    ts.isClassLike(node) ||
    ts.isInterfaceDeclaration(node) ||
    ts.isTypeAliasDeclaration(node) ||
    ts.isTypeLiteralNode(node)
  );
}

function canBeLeftOut(type: ts.Type): boolean {
  return type.isUnion() ? type.types.some(canBeLeftOut) : (type.flags & TypeFlags.VoidLike) !== 0;
}

/** SDKs that run in browsers too describe a Blob or a signal by its members. */
function lookAlike(checker: ts.TypeChecker, type: ts.Type): Type | undefined {
  const has = (...names: string[]) => names.every((name) => checker.getPropertyOfType(type, name));
  if (has("size", "type", "slice")) return { native: { kind: "file", class: "File" } };
  if (has("aborted") && (has("onabort") || has("addEventListener")))
    return { native: { kind: "signal", class: "AbortSignal" } };
  return undefined;
}

/** In one order, whatever the checker has seen before. */
function union(variants: Type[]): Type {
  const flat = variants.flatMap((each) =>
    typeof each === "object" && "union" in each ? each.union : [each],
  );
  const texts = new Set(flat.map((each) => JSON.stringify(each)));
  const booleans = ['{"literal":true}', '{"literal":false}'];
  if (booleans.every((each) => texts.has(each))) {
    for (const each of booleans) texts.delete(each);
    texts.add('"boolean"');
  }
  const types: Type[] = [...texts].sort().map((text) => JSON.parse(text));
  return types.length > 1 ? { union: types } : (types[0] ?? { opaque: "undefined" });
}
