// The members of a type, and what kind of thing each is.

import { ts } from "@ts-morph/common";
import type { MemberKind } from "../contract.js";
import { isPublic } from "../live.js";
import { isBuiltIn } from "./programs.js";

export function isUnknown(type: ts.Type): boolean {
  return (type.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
}

export function isPrivate({ valueDeclaration }: ts.Symbol): boolean {
  const flags = valueDeclaration ? ts.getCombinedModifierFlags(valueDeclaration) : 0;
  return (flags & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
}

export function isBuiltInSymbol(symbol: ts.Symbol | undefined): boolean {
  const isAnonymous = symbol?.name === "__type";
  return !isAnonymous && !!symbol?.declarations?.some(isBuiltIn);
}

export function isCallable(type: ts.Type): boolean {
  return type.getNonNullableType().getCallSignatures().length > 0;
}

export function nameOfType(type: ts.Type): string {
  const symbol = type.aliasSymbol ?? type.getSymbol();
  // The symbol of `export default class Shop` is called `default`.
  const declared = symbol?.name === "default" ? ts.getNameOfDeclaration(symbol.declarations?.[0]) : undefined;
  const name = declared?.getText() ?? symbol?.name ?? "";
  return name.startsWith("__") ? "" : name;
}

/** Tells a type from others of its name. */
export function placeOf(type: ts.Type | undefined): string | undefined {
  const declaration = (type?.getSymbol() ?? type?.aliasSymbol)?.declarations?.[0];
  const side = type?.getConstructSignatures().length ? "class " : "";
  return declaration && `${side}${declaration.getSourceFile().fileName}:${declaration.end}`;
}

export function publicMembers(checker: ts.TypeChecker, type: ts.Type): Map<string, ts.Type> {
  const symbols = checker
    .getPropertiesOfType(type)
    .filter(
      (each) =>
        isPublic(each.name) && each.name !== "prototype" && !isPrivate(each) && !isBuiltInSymbol(each),
    );
  return new Map(
    symbols.map((each) => [each.name, checker.getNonNullableType(checker.getTypeOfSymbol(each))]),
  );
}

export function kindOf(checker: ts.TypeChecker, type: ts.Type): MemberKind {
  if (isCallable(type)) return "method";
  return isResource(checker, type) ? "object" : "other";
}

/** Whether it offers calls: it has a method that gives a promise, or leads to one. Pages and streams do not. */
export function isResource(checker: ts.TypeChecker, type: ts.Type, depth = 3): boolean {
  const isObject = type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
  if (!isObject || depth === 0 || isBuiltInSymbol(type.getSymbol())) return false;
  if (checker.getPropertiesOfType(type).some(({ name }) => /^__@(asyncI|i)terator/.test(name))) return false;
  const members = [...publicMembers(checker, type).values()];
  const results = members.flatMap((member) => member.getCallSignatures()).map((each) => each.getReturnType());
  if (results.some((result) => isPromise(checker, result))) return true;
  return [...members, ...results].some((each) => each !== type && isResource(checker, each, depth - 1));
}

export function isPromise(checker: ts.TypeChecker, type: ts.Type): boolean {
  return (
    !!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) &&
    !!checker.getPropertyOfType(type, "then")
  );
}

/** What a call gives once it is waited for. Only a real promise is: a query builder stays as it is. */
export function resultOf(checker: ts.TypeChecker, signature: ts.Signature): ts.Type {
  const given = signature.getReturnType();
  const isReal = isPromise(checker, given) && checker.getPropertyOfType(given, "finally");
  const result = checker.getNonNullableType(isReal ? (checker.getAwaitedType(given) ?? given) : given);
  return checker.getBaseConstraintOfType(result) ?? result;
}
