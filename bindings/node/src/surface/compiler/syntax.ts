// What source text shows without any types: a function's parameters, and where a half's client is made.

import { ts } from "@ts-morph/common";
import type { Definition, Field, Signature, Type } from "../contract.js";

/** Starts the id of a destructured parameter. Its pattern follows. */
export const PATTERN = "pattern:";

export function descendants<Found extends ts.Node>(
  root: ts.Node,
  test: (node: ts.Node) => node is Found,
): Found[] {
  const found: Found[] = [];
  const visit = (node: ts.Node): void => {
    if (test(node)) found.push(node);
    ts.forEachChild(node, visit);
  };
  visit(root);
  return found;
}

export function nameOf({ name }: { name?: ts.Node }): string | undefined {
  return name && (ts.isIdentifier(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name))
    ? name.text
    : undefined;
}

/** From what `toString` gives: a function, an arrow function, a method, or a class for its constructor. */
export function parseFunction(source: string): ts.FunctionLikeDeclaration | undefined {
  if (/\{\s*\[native code\]\s*\}$/.test(source)) return undefined;
  const expression = (text: string) => {
    const [statement] = ts.createSourceFile("f.js", `(${text}\n)`, ts.ScriptTarget.ESNext, true).statements;
    const outer = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
    return outer && ts.isParenthesizedExpression(outer) ? outer.expression : undefined;
  };
  const whole = expression(source);
  if (whole && (ts.isFunctionExpression(whole) || ts.isArrowFunction(whole))) return whole;
  if (whole && ts.isClassExpression(whole)) return whole.members.find(ts.isConstructorDeclaration);
  const holder = expression(`{${source}}`);
  return holder && ts.isObjectLiteralExpression(holder)
    ? holder.properties.find(ts.isMethodDeclaration)
    : undefined;
}

/** Whether all that it gives is `new` of something. */
export function returnsNew(code: ts.FunctionLikeDeclaration | undefined): boolean {
  const last = code?.body && ts.isBlock(code.body) ? code.body.statements.at(-1) : code?.body;
  const given = last && ts.isReturnStatement(last) ? last.expression : last;
  return !!given && ts.isNewExpression(given) && !/\bPromise$/.test(given.expression.getText());
}

export function isAsync(code: ts.SignatureDeclaration | undefined): boolean {
  return !!code && (ts.getCombinedModifierFlags(code) & ts.ModifierFlags.Async) !== 0;
}

/** JavaScript lets a caller leave out any argument, so none is required. */
export function untypedSignature(code: ts.SignatureDeclaration | undefined): Signature {
  const anyArguments: Field = { name: "arguments", type: "any", required: false, passing: "rest" };
  if (!code) return { parameters: [anyArguments] };
  const parameters = code.parameters.map(
    (parameter, index): Field => ({
      name: nameOf(parameter) ?? unnamedParameter(index),
      type: patternType(parameter.name),
      required: false,
      passing: parameter.dotDotDotToken && "rest",
    }),
  );
  const readsArguments = descendants(code, ts.isIdentifier).some(({ text }) => text === "arguments");
  return {
    parameters: parameters.length === 0 && readsArguments ? [anyArguments] : parameters,
    is_async: isAsync(code),
  };
}

export function unnamedParameter(index: number): string {
  return `argument${index + 1}`;
}

export function patternDefinition(id: string): Definition {
  const pattern = parseFunction(`(${id.slice(PATTERN.length)}) => 0`)?.parameters[0]
    ?.name as ts.ObjectBindingPattern;
  const definition: Definition & { fields: Field[] } = { name: "", form: "record", fields: [] };
  for (const element of pattern.elements) {
    const name = nameOf({ name: element.propertyName ?? element.name });
    if (element.dotDotDotToken || name === undefined) definition.extra = "any";
    else definition.fields.push({ name, type: patternType(element.name), required: false });
  }
  return definition;
}

function patternType(name: ts.BindingName): Type {
  return ts.isObjectBindingPattern(name) ? { named: PATTERN + name.getText() } : "any";
}

/** The `client` of each object literal that has one, in order. */
export function clientProperties(
  file: ts.SourceFile,
): { client: ts.ObjectLiteralElementLike; half?: string }[] {
  return descendants(file, ts.isObjectLiteralExpression).flatMap(({ properties }) => {
    const [client, name] = ["client", "name"].map((key) => properties.find((each) => nameOf(each) === key));
    const text =
      name && ts.isPropertyAssignment(name) && ts.isStringLiteralLike(name.initializer)
        ? name.initializer.text
        : undefined;
    return client ? [{ client, half: text }] : [];
  });
}
