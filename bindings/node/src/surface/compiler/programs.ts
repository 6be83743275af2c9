// A compiler program for one file and what it imports. Every file that is read is noted for the cache.

import { dirname } from "node:path";
import { getLibFiles, libFolderInMemoryPath, ts } from "@ts-morph/common";
import { dependOn } from "../cache.js";
import { installedPackage } from "../modules.js";
import { NODE_TYPES } from "./node-types.js";

/** A file of this name exists only here, and imports the package in whose folder it seems to be. */
export const PACKAGE_IMPORT = "__sdk_parity_import__.ts";

const NODE_FILE = `${libFolderInMemoryPath}/node.d.ts`;
const LIBRARIES = new Map([
  ...getLibFiles().map(({ fileName, text }) => [`${libFolderInMemoryPath}/${fileName}`, text] as const),
  [NODE_FILE, NODE_TYPES],
]);
/** Their types say nothing about a client. */
const UNREAD = /^(sdk-parity|vitest|@jest\/globals)$/;

const OPTIONS: ts.CompilerOptions = {
  allowJs: true,
  allowImportingTsExtensions: true,
  esModuleInterop: true,
  lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  customConditions: ["node"],
  noEmit: true,
  strict: true,
  target: ts.ScriptTarget.ESNext,
  types: [],
};

const parsed = new Map<string, ts.SourceFile | undefined>();

export function isBuiltIn(node: ts.Node): boolean {
  return LIBRARIES.has(node.getSourceFile().fileName);
}

export function exists(file: string): boolean {
  const isThere = ts.sys.fileExists(file);
  if (!isThere) dependOn(file);
  return isThere;
}

/** Parsed once, and shared between programs. */
export function parse(file: string): ts.SourceFile | undefined {
  if (!parsed.has(file)) {
    const text = read(file);
    const how = {
      languageVersion: ts.ScriptTarget.ESNext,
      jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeInfo,
    };
    parsed.set(file, text === undefined ? undefined : ts.createSourceFile(file, text, how));
  }
  return parsed.get(file);
}

export function createProgram(root: string): ts.Program {
  const options = { ...OPTIONS, ...pathAliases(root) };
  const resolutions = ts.createModuleResolutionCache(dirname(root), (name) => name, options);
  const host: ts.CompilerHost = {
    getSourceFile: parse,
    readFile: read,
    fileExists: (file) => ts.sys.fileExists(file),
    directoryExists(folder) {
      // Types that are installed later must be noticed.
      if (folder.includes("@types")) dependOn(folder);
      return ts.sys.directoryExists(folder);
    },
    realpath: ts.sys.realpath,
    getCurrentDirectory: () => dirname(root),
    getCanonicalFileName: (name) => name,
    useCaseSensitiveFileNames: () => true,
    getDefaultLibLocation: () => libFolderInMemoryPath,
    getDefaultLibFileName: () => `${libFolderInMemoryPath}/lib.d.ts`,
    getNewLine: () => "\n",
    writeFile() {},
    resolveModuleNameLiterals: (names, importer) =>
      names.map(({ text }) =>
        UNREAD.test(text)
          ? { resolvedModule: undefined }
          : ts.resolveModuleName(text, importer, options, host, resolutions),
      ),
    resolveTypeReferenceDirectiveReferences: (references, importer) =>
      references.map((reference) => {
        const name = typeof reference === "string" ? reference : reference.fileName;
        if (name === "node") return { resolvedTypeReferenceDirective: undefined };
        return ts.resolveTypeReferenceDirective(name, importer, options, host);
      }),
  };
  return ts.createProgram([root, NODE_FILE], { ...options, libReplacement: false }, host);
}

function read(file: string): string | undefined {
  if (LIBRARIES.has(file)) return LIBRARIES.get(file);
  if (file.endsWith(PACKAGE_IMPORT))
    return `import * as sdk from ${JSON.stringify(installedPackage(file)?.name ?? "./")};`;
  dependOn(file);
  return ts.sys.readFile(file);
}

/** Those of the nearest tsconfig.json, by which the half's own imports are found. */
function pathAliases(root: string): ts.CompilerOptions {
  const file = installedPackage(root) ? undefined : ts.findConfigFile(dirname(root), exists);
  if (!file) return {};
  const host = {
    ...ts.sys,
    readFile: read,
    readDirectory: () => [],
    onUnRecoverableConfigFileDiagnostic() {},
  };
  const { baseUrl, paths, pathsBasePath } =
    ts.getParsedCommandLineOfConfigFile(file, {}, host)?.options ?? {};
  return { baseUrl, paths, pathsBasePath };
}
