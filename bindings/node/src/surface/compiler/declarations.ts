// Between a JavaScript file and the declarations beside it.

import { ts } from "@ts-morph/common";
import { ATTRIBUTE_MAP } from "../wire-names.js";
import { exists, parse } from "./programs.js";
import { descendants, nameOf } from "./syntax.js";

const DECLARATIONS = /\.d\.([cm]?)ts$/;

const attributeMaps = new WeakMap<ts.SourceFile, Map<string | undefined, ts.Expression>>();

export function isJavaScript(file: string): boolean {
  return /\.[cm]?jsx?$/.test(file);
}

/** A TypeScript file has its own. */
export function declarationsOf(file: string): string | undefined {
  if (!isJavaScript(file)) return /\.[cm]?tsx?$/.test(file) ? file : undefined;
  return [".d.$1ts", ".d.ts"].map((ending) => file.replace(/\.([cm]?)jsx?$/, ending)).find(exists);
}

export function codeOf(file: string): string | undefined {
  if (!DECLARATIONS.test(file)) return file;
  return [".$1js", ".js", ".mjs", ".cjs"].map((ending) => file.replace(DECLARATIONS, ending)).find(exists);
}

/** The wire name of each field that a class lists. They are in its code, and not in its type. */
export function wireNamesOf(declaration: ts.ClassLikeDeclaration): [name: string, wireName: string][] {
  if (!declaration.members.some((member) => nameOf(member) === ATTRIBUTE_MAP)) return [];
  const file = codeOf(declaration.getSourceFile().fileName);
  const code = file ? parse(file) : undefined;
  const map = code && attributeMapsIn(code).get(nameOf(declaration));
  if (!map) return [];
  const entry = (attribute: ts.Node, key?: string): [string, string][] => {
    const text = (wanted: string) => {
      const properties = ts.isObjectLiteralExpression(attribute) ? [...attribute.properties] : [];
      const value = properties
        .filter(ts.isPropertyAssignment)
        .find((each) => nameOf(each) === wanted)?.initializer;
      return value && ts.isStringLiteralLike(value) ? value.text : undefined;
    };
    const [name, wireName] = [key ?? text("name"), text("baseName")];
    return name && wireName ? [[name, wireName]] : [];
  };
  if (ts.isArrayLiteralExpression(map)) return map.elements.flatMap((each) => entry(each));
  const properties = ts.isObjectLiteralExpression(map) ? [...map.properties] : [];
  return properties.filter(ts.isPropertyAssignment).flatMap((each) => entry(each.initializer, nameOf(each)));
}

/** By class: both `static attributeTypeMap = …` and `Class.attributeTypeMap = …`. */
function attributeMapsIn(code: ts.SourceFile): Map<string | undefined, ts.Expression> {
  const maps = attributeMaps.get(code) ?? new Map<string | undefined, ts.Expression>();
  if (attributeMaps.has(code)) return maps;
  const assignments = (root: ts.Node, self?: string) => {
    for (const { left, right } of descendants(root, ts.isBinaryExpression)) {
      if (!ts.isPropertyAccessExpression(left) || left.name.text !== ATTRIBUTE_MAP) continue;
      maps.set(nameOf({ name: left.expression }) ?? self, right);
    }
  };
  assignments(code);
  for (const own of descendants(code, ts.isClassLike)) {
    assignments(own, nameOf(own));
    const member = own.members
      .filter(ts.isPropertyDeclaration)
      .find((each) => nameOf(each) === ATTRIBUTE_MAP);
    if (member?.initializer) maps.set(nameOf(own), member.initializer);
  }
  attributeMaps.set(code, maps);
  return maps;
}
