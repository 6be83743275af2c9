// Finds the package of a file, and loads a module that the SDK has loaded too.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

export interface Package {
  folder: string;
  /** Only of one in `node_modules`. */
  name?: string;
}

export function installedPackage(file: string | undefined): Required<Package> | undefined {
  const [, folder, name] = file?.match(/^(.*[\\/]node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+))[\\/]/) ?? [];
  return folder && name ? { folder, name: name.replace("\\", "/") } : undefined;
}

export function packageOf(file: string): Package | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  return (
    installedPackage(file) ?? (existsSync(join(folder, "package.json")) ? { folder } : packageOf(folder))
  );
}

/** In the way that it was loaded before, so that its classes are the ones that the SDK knows. */
export async function loadModule(file: string): Promise<Record<string, unknown>> {
  const load = createRequire(file);
  if (load.cache[file]) return load(file);
  const module = await import(pathToFileURL(file).href);
  return module.default?.__esModule ? module.default : module;
}
