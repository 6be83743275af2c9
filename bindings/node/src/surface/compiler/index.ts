// Describes objects, methods and types, from what is declared and from what is there at run time.

import { types } from "node:util";
import { definingFile } from "../../runtime/sources.js";
import { dependOn, digest } from "../cache.js";
import { COMMAND } from "../commands.js";
import type { Address, Definition, Description, MemberKind, Signature } from "../contract.js";
import {
  classesOf,
  fileOfObject,
  hasMethods,
  isClass,
  isMethod,
  type LiveMember,
  liveMembers,
  memberOf,
  sourceOf,
} from "../live.js";
import { installedPackage } from "../modules.js";
import { locate, moduleAddress } from "./locate.js";
import { isResource, isUnknown, kindOf, placeOf, publicMembers } from "./members.js";
import {
  isAsync,
  PATTERN,
  parseFunction,
  patternDefinition,
  returnsNew,
  untypedSignature,
} from "./syntax.js";
import { readerOf } from "./types.js";

export { clientAddress } from "./locate.js";

type Holder = Description & { value?: object };

/** Without a value, of the type alone. The client has no holder. */
export function describe(
  value: object | undefined,
  declared: Address | undefined,
  holder?: Holder,
): Description {
  const isFromHalf = !holder || holder.is_mapping;
  const live = value ? liveMembers(value) : new Map<string, LiveMember>();
  if (value && isFromHalf && isMapping(value, live, declared)) {
    const kinds = [...live].map(([name, member]) => [name, liveKind(member)]);
    return { class: "", is_mapping: true, members: Object.fromEntries(kinds), type: declared };
  }
  const file = value && fileOfObject(value);
  for (const code of value ? classesOf(value) : []) dependOn(definingFile(code) ?? "");
  dependOn(file ?? "");

  const address = value ? locate(value, declared, isFromHalf) : declared;
  const reader = address && readerOf(address);
  const type = address && reader?.typeAt(address);
  const members = new Map<string, MemberKind>();
  for (const [name, member] of live) {
    // What a base class does not declare is its own business.
    const isHidden = type && (member.isInherited || type.getProperty(name));
    if (!isHidden) members.set(name, liveKind(member, file));
  }
  if (reader && type) {
    for (const [name, memberType] of publicMembers(reader.checker, type)) {
      const member = live.get(name);
      if (member && (!member.isGetter || isUnknown(memberType))) members.set(name, liveKind(member, file));
      else if (!value || types.isProxy(value) || name in value)
        members.set(name, kindOf(reader.checker, memberType));
    }
  }
  const isLiteral = value && classesOf(value).length === 0;
  const identity = placeOf(type) ?? digest(file, value && classesOf(value)[0]?.name, [...members.keys()]);
  return {
    class: isLiteral ? "" : identity,
    is_mapping: false,
    members: Object.fromEntries(members),
    type: address,
  };
}

export function signatures(
  { value, type, commands, members, is_mapping }: Holder,
  member: string,
): Signature[] {
  if (commands?.members.includes(member)) {
    const module = moduleAddress(commands.module);
    const found = module ? readerOf(module).signatures([...module, `.${member}${COMMAND}`]) : [];
    const inputs = found.flatMap(({ parameters }) => parameters.slice(0, 1));
    const input = inputs[0] ?? { type: "any" as const };
    const required =
      inputs.length > 0 && inputs.length === found.length && inputs.every((each) => each.required);
    return [{ parameters: [{ name: "input", type: input.type, required }], is_async: true }];
  }
  const isMaker = !!value && isClass(liveMembers(value).get(member)?.value);
  if (members[member] !== "method" && !isMaker) return [];
  const declared = type && !is_mapping ? readerOf(type).signatures([...type, `.${member}`]) : [];
  if (declared.length > 0 || !value) return declared;
  const code = memberOf(value, member);
  if (typeof code !== "function") return [];
  dependOn(definingFile(code) ?? "");
  return [{ ...untypedSignature(parseFunction(sourceOf(code))), is_constructor: isMaker }];
}

export function definition(id: string): Definition {
  if (id.startsWith(PATTERN)) return patternDefinition(id);
  const address: Address = JSON.parse(id);
  return readerOf(address).definition(address);
}

/** `file` is that of the member's holder. */
function liveKind({ value, isGetter }: LiveMember, file?: string): MemberKind {
  if (isGetter) return "object";
  if (isMethod(value)) return "method";
  if (!hasMethods(value)) return "other";
  if (!file || types.isProxy(value)) return "object";
  // The packages of one scope are one SDK.
  const maker = (path?: string) => installedPackage(path)?.name.split("/")[0];
  const own = fileOfObject(value);
  return own === undefined || (!own.startsWith("node:") && maker(own) === maker(file)) ? "object" : "other";
}

/** Whether the half has made it to hold clients, so that calling a member only builds one. */
function isMapping(value: object, live: Map<string, LiveMember>, declared: Address | undefined): boolean {
  if (types.isMap(value)) return true;
  if (classesOf(value).length > 0 || types.isModuleNamespaceObject(value) || types.isProxy(value))
    return false;
  if (installedPackage(fileOfObject(value))) return false;
  return [...live].every(([name, member]) => {
    if (!isMethod(member.value)) return true;
    const code = parseFunction(sourceOf(member.value));
    if (!code || code.parameters.length > 0) return false;
    if (returnsNew(code)) return true;
    const reader = declared && readerOf(declared);
    if (!declared || !reader?.typeAt([...declared, `.${name}`])) return !isAsync(code);
    // To list a function's client we call it, so one whose result is not known counts as a method.
    const result = reader.typeAt([...declared, `.${name}`, "()"]);
    return !!result && isResource(reader.checker, result);
  });
}
