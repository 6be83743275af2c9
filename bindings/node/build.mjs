// Builds the npm package in place: the addon and the JavaScript.
// npm runs it for `npm pack`, and when the package is installed from git. With PARITY_PREBUILT set,
// the addons that are already in native/ are kept.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, renameSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = dirname(fileURLToPath(import.meta.url));

function buildAddon() {
  const args = ["build", "--locked", "--release", "-p", "sdk-parity-node"];
  const options = { cwd: here, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 };
  try {
    const lines = execFileSync("cargo", [...args, "--message-format=json-render-diagnostics"], options);
    const artifacts = lines
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const addon = artifacts.findLast(({ target }) => target?.name === "sdk_parity_node");
    return addon.filenames.find((name) => /\.(so|dylib|dll)$/.test(name));
  } catch (error) {
    if (error.code === "ENOENT")
      console.error("Building sdk-parity from source needs Rust: `cargo` is not on PATH.");
    process.exit(1);
  }
}

if (!process.env.PARITY_PREBUILT) {
  const isMusl = process.platform === "linux" && !process.report.getReport().header.glibcVersionRuntime;
  const target = join(here, "native", `${process.platform}-${process.arch}${isMusl ? "-musl" : ""}.node`);
  mkdirSync(dirname(target), { recursive: true });
  // Through a new file, since a running process may have the old one mapped.
  copyFileSync(buildAddon(), `${target}.new`);
  renameSync(`${target}.new`, target);
}

const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
execFileSync(process.execPath, [join(typescript, "bin", "tsc"), "-p", here], { stdio: "inherit" });
