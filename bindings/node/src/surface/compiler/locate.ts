// Finds the type of an object that exists at run time.

import { join } from "node:path";
import { types } from "node:util";
import { ts } from "@ts-morph/common";
import type { Address } from "../contract.js";
import { classesOf, fileOfObject, isMethod, liveMembers, sourceOf } from "../live.js";
import { installedPackage, packageOf } from "../modules.js";
import { declarationsOf } from "./declarations.js";
import { isCallable, publicMembers } from "./members.js";
import { PACKAGE_IMPORT, parse } from "./programs.js";
import { clientProperties, descendants, nameOf } from "./syntax.js";
import { readerOf } from "./types.js";

/** What a half's `client` function gives. Of several in one file, it is the one that reads most like it. */
export function clientAddress(
  file: string,
  name: string | undefined,
  client: { name: string },
): Address | undefined {
  const source = parse(file);
  if (!source) return undefined;
  const wordsOf = (text: string) => new Set(text.match(/[\w$]+/g));
  const words = wordsOf(`${client.name} ${sourceOf(client)}`);
  const scores = clientProperties(source).map(({ client: candidate, half }) => {
    const own = [...wordsOf(candidate.getText(source))];
    return own.filter((word) => words.has(word)).length / own.length + (half === name ? 1 : 0);
  });
  return scores.length > 0 ? [file, `client:${scores.indexOf(Math.max(...scores))}`, "()"] : undefined;
}

/**
 * `declared` is what the half or the object's holder says that it is. With `isFromHalf`, the object's own
 * class is tried before that, since a half may import far more than it calls.
 */
export function locate(
  value: object,
  declared: Address | undefined,
  isFromHalf: boolean,
): Address | undefined {
  const fits = (address: Address | undefined) =>
    address && overlap(value, address) > 0 ? address : undefined;
  const file = fileOfObject(value);
  const declarations = file && declarationsOf(file);
  return (
    (isFromHalf && declarations ? classIn(declarations, value, false) : undefined) ??
    fits(declared) ??
    (declarations ? classIn(declarations, value, true) : undefined) ??
    (file ? exportedType(file, value) : undefined) ??
    // Plain JavaScript may have types in its comments.
    (file ? classIn(file, value, true) : undefined)
  );
}

/** The address of what a JavaScript or TypeScript module exports. */
export function moduleAddress(file: string): Address | undefined {
  const [declarations, home] = [declarationsOf(file), installedPackage(file)];
  return [declarations ?? (home ? join(home.folder, PACKAGE_IMPORT) : file), "module"];
}

/** How many members the object and the type share: none if the object lacks most of the type's methods. */
function overlap(value: object, address: Address): number {
  const reader = readerOf(address);
  const type = reader.typeAt(address);
  const members = type ? [...publicMembers(reader.checker, type)] : [];
  if (types.isProxy(value)) return members.length;
  const live = liveMembers(value);
  const methods = members.filter(([, member]) => isCallable(member)).map(([name]) => name);
  const present = methods.filter((name) => live.has(name));
  return present.length * 2 < methods.length ? 0 : members.filter(([name]) => live.has(name)).length;
}

function best(value: object, addresses: Address[], least: number): Address | undefined {
  const scores = addresses.map((address) => overlap(value, address));
  const most = Math.max(...scores);
  return most >= Math.max(least, 1) ? addresses[scores.indexOf(most)] : undefined;
}

/** A generic class is better known from where it is used. */
function classIn(file: string, value: object, mayBeGeneric: boolean): Address | undefined {
  const [source, name] = [parse(file), classesOf(value)[0]?.name];
  const found = (source && name ? descendants(source, ts.isClassLike) : []).filter(
    (each) => nameOf(each) === name && (mayBeGeneric || !each.typeParameters),
  );
  const steps = typeof value === "function" ? ["class"] : [];
  return best(
    value,
    found.map((each) => [file, `at:${each.end}:${file}`, ...steps]),
    1,
  );
}

/** Among what its package exports, or the exported classes and functions make, the closest. */
function exportedType(file: string, value: object): Address | undefined {
  const [home, declarations] = [packageOf(file), declarationsOf(file)];
  const roots = [home && join(home.folder, PACKAGE_IMPORT), declarations].filter(
    (root) => root !== undefined,
  );
  const name = classesOf(value)[0]?.name;
  const own = [...liveMembers(value).values()].filter((each) => isMethod(each.value) && !each.isInherited);
  for (const root of roots) {
    const reader = readerOf([root]);
    const within = (address: Address, depth: number): Address[] => {
      const type = reader.typeAt(address);
      if (!type) return [];
      if (type.getConstructSignatures().length > 0) return [address, [...address, "new"]];
      if (isCallable(type)) return [[...address, "()"]];
      const names = depth > 0 ? [...publicMembers(reader.checker, type).keys()] : [];
      return [address, ...names.flatMap((each) => within([...address, `.${each}`], depth - 1))];
    };
    const all = within([root, "module"], 2);
    const named = all.filter((address) => address.includes(`.${name}`));
    const found = best(value, named, 1) ?? best(value, all, own.length * 0.75);
    if (found) return found;
  }
  return undefined;
}
