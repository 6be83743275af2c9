// Runs a half file under the command: `node worker.js FILE [EXPORT]` speaks the half protocol.

import "./hooks/index.js";
import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { checkHalf, type FixtureValue, type Half, profileOf } from "./half.js";
import { loadGuarded } from "./hooks/install.js";
import { reportUncaught } from "./hooks/uncaught.js";
import { stackOf } from "./runtime/blame.js";
import { pauses } from "./runtime/limit.js";
import { callWithText, ParityError, type Started, stringify } from "./runtime/native.js";
import { optionsOf, perform, settle } from "./runtime/operation.js";
import { currentRun, lateRequests } from "./runtime/runs.js";
import { importedFiles } from "./runtime/sources.js";

/** Sets our messages apart from whatever the half prints. */
const MARK = "\x1e";

const write = process.stdout.write.bind(process.stdout);
const exit = process.exit.bind(process);

function send(message: string): Promise<unknown> {
  return new Promise((written) => write(`${MARK}${message}\n`, written));
}

async function loadHalf(file: string, name: string): Promise<Half> {
  const module: FixtureValue = /\.[cm]?ts$/.test(file)
    ? await require("./runtime/typescript.js").importTypeScript(file)
    : await import(pathToFileURL(file).href);
  // What was compiled to CommonJS has all its exports under `default`.
  const exported = module.default?.__esModule
    ? module.default[name]
    : (module[name] ?? module.default?.[name]);
  if (exported === undefined) {
    const example = name === "default" ? "export default" : `export const ${name} =`;
    throw new ParityError(`${file} has no ${name} export: write \`${example} defineHalf({ client })\``);
  }
  checkHalf(exported);
  return exported;
}

function onUncaught(error: unknown): void {
  const run = currentRun();
  if (run) reportUncaught(run, error);
  else giveUp(error);
}

function giveUp(error: unknown): void {
  process.stderr.write(`${error instanceof ParityError ? error.message : stackOf(error)}\n`, () => exit(1));
}

async function serve(file: string, name: string): Promise<void> {
  const half = await loadGuarded(() => loadHalf(file, name));
  const options = stringify(optionsOf(half));
  process.on("uncaughtException", onUncaught);
  lateRequests.watchers += 1;
  pauses.listener = (paused) => void send(stringify({ paused }));
  await send(callWithText("hello", stringify([profileOf(half), importedFiles(realpathSync(file))])));
  let pending = "";
  // Not `readline`, which also ends a line at U+2028 in newer versions of Node.
  for await (const text of process.stdin.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = text.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    for (const line of lines) {
      const order: { run?: Started; stop?: { settle_ms: number } } = JSON.parse(
        callWithText("receive", `[${line},${options}]`),
      );
      if (!order.run) {
        await settle(order.stop?.settle_ms ?? 0);
        await send(callWithText("bye", "null"));
        return;
      }
      await send(await perform(half, order.run, (done) => callWithText("answer", done)));
    }
  }
}

const [file = "", name = "default"] = process.argv.slice(2);
serve(file, name).then(() => exit(0), giveUp);
