/**
 * Pyodide's script copies each of the wasm's 5,000 C symbols into a variable, and reads a few
 * hundred. A minifier keeps them all, though they are over a third of the script.
 */
import type * as esbuild from "esbuild";

const NAME = /[\w$]+/g;
const BINDING = /([\w$]+)=Module\["\1"\]=wasmExports\["[\w$]+"\](?:\.value>>>0)?;/g;
const DECLARATIONS = /var ([\w$,]+);(?=function assignWasmExports)/;
/** Its declaration, and the two on the left of its binding. */
const MENTIONS_IF_UNUSED = 3;

/** `user` is the path of the one module that calls into Pyodide's. */
export function pruneUnusedExports(user: string): esbuild.Plugin {
  return {
    name: "prune",
    setup(build) {
      build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, async ({ path }) => ({
        contents: pruned(
          withChoiceOfTrampoline(await Deno.readTextFile(path)),
          await Deno.readTextFile(user),
        ),
      }));
    },
  };
}

function withChoiceOfTrampoline(script: string): string {
  const start = "function getPyEMTrampolinePtr(){";
  if (!script.includes(start)) throw new Error("Pyodide's script has changed its form.");
  return script.replace(start, `${start}if(Module.avoidsWasmGc())return 0;`);
}

function pruned(script: string, user: string): string {
  const mentions = new Map<string, number>();
  for (const [name] of `${script} ${user}`.matchAll(NAME)) {
    mentions.set(name, (mentions.get(name) ?? 0) + 1);
  }
  const unused = new Set<string>();
  const bound = script.replace(BINDING, (binding, name) => {
    if (mentions.get(name)! > MENTIONS_IF_UNUSED) return binding;
    unused.add(name);
    return "";
  });
  if (!unused.size || !DECLARATIONS.test(bound)) {
    throw new Error("Pyodide's script has changed its form. Update build/prune.ts.");
  }
  return bound.replace(
    DECLARATIONS,
    (_all, names: string) => `var ${names.split(",").filter((name) => !unused.has(name))};`,
  );
}
