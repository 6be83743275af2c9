// Gives an operation the environment variables that it asks for.

type Variables = Record<string, string | null>;

/** Null unsets a variable. Gives the values that they had. */
export function setVariables(variables: Variables): Variables {
  const before: Variables = {};
  for (const [name, value] of Object.entries(variables)) {
    before[name] = process.env[name] ?? null;
    if (value === null) delete process.env[name];
    else process.env[name] = value;
  }
  return before;
}
