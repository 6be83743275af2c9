// Keeps answers on disk, for as long as the files that they were read from stay the same.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { threadId } from "node:worker_threads";

interface Stored {
  stamps: Record<string, string>;
  answers: Record<string, unknown>;
}

export function digest(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 22);
}

/** The files that answers come from, each as it was before it was first read. A missing one counts too. */
const stamps = new Map<string, string>();

export function dependOn(file: string): void {
  if (!stamps.has(file)) stamps.set(file, stampOf(file));
}

export class Cache {
  readonly #name: string;
  readonly #stored: Stored;
  /** Whether it holds answers that are not saved. */
  hasNews = false;

  /** Other `sources` have a cache of their own. */
  constructor(private readonly sources: string[]) {
    this.#name = `node-${digest(__dirname, sources)}.json`;
    this.#stored = this.#read();
  }

  get<Answer>(key: string): Answer | undefined {
    return this.#stored.answers[key] as Answer | undefined;
  }

  set<Answer>(key: string, answer: Answer): Answer {
    this.hasNews = true;
    this.#stored.answers[key] = answer;
    return answer;
  }

  /** Adds to what a parallel run may have written. */
  save(): void {
    this.hasNews = false;
    let draft: string | undefined;
    try {
      const own = readdirSync(__dirname, { recursive: true }).map((name) => join(__dirname, String(name)));
      [...this.sources, ...own].forEach(dependOn);
      const [file, theirs] = [this.#file(), this.#read()];
      const merged: Stored = {
        // The oldest stamp stands, so that a file which has changed since spoils the cache.
        stamps: { ...theirs.stamps, ...Object.fromEntries(stamps), ...this.#stored.stamps },
        answers: { ...theirs.answers, ...this.#stored.answers },
      };
      mkdirSync(dirname(file), { recursive: true });
      const path = `${file}.${process.pid}-${threadId}`;
      writeFileSync(path, JSON.stringify(merged));
      draft = path;
      renameSync(draft, file);
    } catch {
      // The next run reads the types again.
      if (draft) rmSync(draft, { force: true });
    }
  }

  #read(): Stored {
    try {
      const stored: Stored = JSON.parse(readFileSync(this.#file(), "utf8"));
      const isCurrent = Object.entries(stored.stamps).every(([file, stamp]) => stampOf(file) === stamp);
      if (isCurrent && Object.keys(stored.answers).length > 0) return stored;
    } catch {
      // Missing or damaged.
    }
    return { stamps: {}, answers: {} };
  }

  #file(): string {
    return join(process.env.PARITY_CACHE_DIR || platformFolder(), "sdk-parity", this.#name);
  }
}

function stampOf(file: string): string {
  try {
    const found = statSync(file, { throwIfNoEntry: false });
    if (!found) return "";
    return found.isDirectory() ? "folder" : `${found.size} ${found.mtimeMs} ${found.ctimeMs}`;
  } catch {
    return "";
  }
}

function platformFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches");
  if (process.platform === "win32") return process.env.LOCALAPPDATA || join(homedir(), "AppData", "Local");
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}
