// A model's fields under their names on the wire, where its class lists them as OpenAPI Generator does.

import { isObject } from "./live.js";

export const ATTRIBUTE_MAP = "attributeTypeMap";
/** The field in which generated models keep the keys that they do not declare. */
export const EXTRA_FIELD = "additionalProperties";

type Attribute = { name?: string; baseName?: string };

const namesByClass = new WeakMap<object, Map<string, string> | undefined>();

/** Undefined for anything but such a model. */
export function underWireNames(value: object): unknown {
  const names = wireNames(value);
  if (!names) return undefined;
  const fields: [string, unknown][] = [];
  let extra: [string, unknown][] = [];
  for (const [name, item] of Object.entries(value)) {
    const wireName = names.get(name);
    if (item === undefined || (wireName === undefined && name.startsWith("_"))) continue;
    if (name === EXTRA_FIELD && (wireName ?? name) === name && isObject(item)) extra = Object.entries(item);
    else fields.push([wireName ?? name, item]);
  }
  return Object.fromEntries([...extra, ...fields]);
}

/** What a generated model could not read is kept whole, in an instance with one field, `_data`. */
export function unparsed(value: object): unknown {
  const isHolder =
    "_data" in value && Object.keys(value).length === 1 && value.constructor?.name !== "Object";
  const hasMethods = isHolder && Reflect.ownKeys(Object.getPrototypeOf(value) ?? {}).length !== 1;
  return isHolder && !hasMethods ? value._data : undefined;
}

function wireNames(value: object): Map<string, string> | undefined {
  const own: unknown = value.constructor;
  if (typeof own !== "function" || !(ATTRIBUTE_MAP in own)) return undefined;
  if (!namesByClass.has(own)) {
    const { getAttributeTypeMap } = own as { getAttributeTypeMap?: () => unknown };
    // The method adds the fields of base classes.
    const attributes = Object.entries<Attribute>(
      Object(getAttributeTypeMap?.call(own) ?? own[ATTRIBUTE_MAP]),
    );
    const pairs = attributes.map(([key, { name = key, baseName = name }]) => [name, baseName] as const);
    namesByClass.set(own, new Map(pairs));
  }
  return namesByClass.get(own);
}
