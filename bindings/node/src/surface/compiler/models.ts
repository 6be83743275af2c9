// Classes that stand for data: which must be constructed, and how.

import { ts } from "@ts-morph/common";
import type { Recipe } from "../contract.js";
import { codeOf, wireNamesOf } from "./declarations.js";
import { isCallable, isPrivate, isResource } from "./members.js";
import { nameOf } from "./syntax.js";

export interface Construction {
  recipe: Recipe;
  /** Its fields: parameters of the constructor, properties of its one object, or properties to assign. */
  fields: ts.Symbol[];
}

function classOf(type: ts.Type): ts.ClassLikeDeclaration | undefined {
  return type.getSymbol()?.declarations?.find(ts.isClassLike);
}

/** Those of its base classes too. */
export function wireNames(type: ts.Type): Map<string, string> {
  const own = classOf(type);
  const inherited = (type.getBaseTypes() ?? []).flatMap((base) => [...wireNames(base)]);
  return new Map([...inherited, ...(own ? wireNamesOf(own) : [])]);
}

/** Whether no plain object can stand for it. */
export function needsInstance(checker: ts.TypeChecker, type: ts.Type): boolean {
  return checker.getPropertiesOfType(type).some((property) => {
    if (isPrivate(property) || property.name.startsWith("#")) return true;
    const isMethod = property.flags & ts.SymbolFlags.Method || isCallable(checker.getTypeOfSymbol(property));
    return isMethod && !(property.flags & ts.SymbolFlags.Optional);
  });
}

/** None for an interface, a class that is abstract or not exported, and a client. */
export function constructionOf(checker: ts.TypeChecker, type: ts.Type): Construction | undefined {
  const [own, symbol] = [classOf(type), type.getSymbol()];
  if (!own || !symbol || ts.getCombinedModifierFlags(own) & ts.ModifierFlags.Abstract) return undefined;
  const file = own.getSourceFile();
  const [module, moduleSymbol] = [codeOf(file.fileName), checker.getSymbolAtLocation(file)];
  const exported = (moduleSymbol ? checker.getExportsOfModule(moduleSymbol) : []).find(
    (each) => (each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each) === symbol,
  );
  const [signature] = checker.getTypeOfSymbol(symbol).getConstructSignatures();
  if (!module || !exported || !signature || isResource(checker, type)) return undefined;

  const parameters = [...signature.parameters];
  const properties = dataProperties(checker, type);
  const [only] = parameters;
  if (only && parameters.length === 1 && !properties.some(({ name }) => name === only.name)) {
    const options = checker.getNonNullableType(checker.getTypeOfSymbol(only));
    const isObject = options.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);
    const fields = isObject && !needsInstance(checker, options) ? dataProperties(checker, options) : [];
    const recipe: Recipe = { module, export: exported.name, takes: "object" };
    if (fields.length > 0) return { recipe, fields };
    if (options.flags & ts.TypeFlags.Any && properties.length > 0) return { recipe, fields: properties };
  }
  if (parameters.some(({ valueDeclaration }) => !nameOf(valueDeclaration as ts.ParameterDeclaration)))
    return undefined;
  const takes = parameters.map(({ name }) => name);
  const fields = [...parameters, ...properties.filter(({ name }) => !takes.includes(name))];
  return { recipe: { module, export: exported.name, takes }, fields };
}

export function dataProperties(checker: ts.TypeChecker, type: ts.Type): ts.Symbol[] {
  return checker
    .getPropertiesOfType(type)
    .filter(
      (each) => !isPrivate(each) && !/^(#|__@)/.test(each.name) && !(each.flags & ts.SymbolFlags.Method),
    );
}
