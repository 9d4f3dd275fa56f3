/** Bundles and minifies the page's scripts and styles for the oldest supported browsers. */
import * as esbuild from "esbuild";
import { runScript } from "./script.ts";

const BROWSERS = ["chrome112", "firefox114", "safari16.4"];

/** A page script runs at once; a lazy one hands over its exports; a worker is a module. */
type Role = "page" | "lazy" | "worker";

interface Request {
  web: string;
  nodeModules: string;
  scripts: Record<string, Role>;
  /** What stands in for Pyodide's script. */
  pyodide: string;
  css: string;
}

const OPTIONS: Record<Role, esbuild.BuildOptions> = {
  page: { format: "iife" },
  lazy: {
    format: "iife",
    globalName: "bundle",
    banner: { js: "document.currentScript.bundle=(()=>{" },
    footer: { js: "return bundle})()" },
  },
  // Pyodide's own branches for Node are never taken in a browser.
  worker: { format: "esm", external: ["node:*", "ws"], define: { "import.meta.url": '""' } },
};

/** Pyodide's script is one function, and esbuild drops unused code only at a module's top level. */
async function shaken(script: string): Promise<string> {
  const [, start, body, end] = /^(.*?\(moduleArg=\{\}\)\{)(.*)(return moduleRtn\}.*)$/s.exec(
    script,
  )!;
  const { code } = await esbuild.transform(`${body};keep(moduleRtn)`, {
    format: "esm",
    treeShaking: true,
    minifySyntax: true,
  });
  return `${start}let keep=()=>{};${code};${end}`;
}

async function bundle({ web, nodeModules, pyodide }: Request, entry: string, role: Role) {
  const { outputFiles, metafile } = await esbuild.build({
    ...OPTIONS[role],
    absWorkingDir: web,
    entryPoints: [`./${entry}`],
    nodePaths: [nodeModules],
    target: BROWSERS,
    tsconfigRaw: { compilerOptions: { strict: true, useDefineForClassFields: true } },
    plugins: [{
      name: "pyodide",
      setup: (build) =>
        build.onLoad({ filter: /pyodide\.asm\.mjs$/ }, async () => ({
          contents: await shaken(pyodide),
        })),
    }],
    bundle: true,
    minify: true,
    legalComments: "none", // The page carries the full licences.
    logLevel: "silent",
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(metafile.outputs);
  return {
    code: outputFiles[0].text,
    inputs: Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0),
  };
}

await runScript(async (request: Request) => {
  const scripts = await Promise.all(
    Object.entries(request.scripts).map(async ([entry, role]) => [
      entry,
      await bundle(request, entry, role),
    ]),
  );
  const css = await esbuild.transform(request.css, {
    loader: "css",
    target: BROWSERS,
    minify: true,
  });
  await esbuild.stop();
  return { scripts: Object.fromEntries(scripts), css: css.code };
});
