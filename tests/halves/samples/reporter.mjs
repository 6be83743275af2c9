// Reports node:test's results in the JSON shape of Jest and Vitest.
export default async function* reporter(events) {
  const assertionResults = [];
  for await (const { type, data } of events) {
    if (type !== "test:pass" && type !== "test:fail") continue;
    const status = data.skip ? "skipped" : `${type.slice("test:".length)}ed`;
    assertionResults.push({ title: data.name, status, failureMessages: [data.details.error?.message ?? ""] });
  }
  yield JSON.stringify({ testResults: [{ assertionResults }] });
}
