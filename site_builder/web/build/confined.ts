/**
 * Runs other people's Python for site_builder/confinement/. Deno gives this script no permission,
 * so Python itself arrives on standard input. Each later line is a request, and gets one line back.
 */
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import { runInNewContext } from "node:vm";
import { type Interpreter, startInterpreter } from "../python/interpreter.ts";

/** Files are in base64. */
interface Runtime {
  wasm: string;
  stdlib: string;
  files: Record<string, string>;
  memoryLimit: number;
  patienceMs: number;
}

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const runtime: Runtime = JSON.parse((await lines.next()).value!);
const bytes = (text: string) => new Uint8Array(Buffer.from(text, "base64"));
const setup = {
  wasm: await WebAssembly.compile(bytes(runtime.wasm)),
  stdlib: bytes(runtime.stdlib),
  files: Object.entries(runtime.files).map(([name, text]) => [name, bytes(text)] as const),
};

/** A new interpreter with files of its own, so that nothing is left of the last job. */
async function freshPython(): Promise<Interpreter> {
  const python = await startInterpreter(Promise.resolve({
    wasm: setup.wasm,
    stdlib: setup.stdlib.slice(),
    files: Object.fromEntries(setup.files.map(([name, data]) => [name, data.slice()])),
    memoryLimit: runtime.memoryLimit,
  }));
  python.lookUp("page_imports", "install")();
  return python;
}

function withinLimits(advance: () => string): object {
  try {
    return { reply: runInNewContext("advance()", { advance }, { timeout: runtime.patienceMs }) };
  } catch (error) {
    const isLate = (error as { code?: string }).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    return isLate ? { late: true } : { crash: (error as Error).message };
  }
}

let unused: Interpreter | null = await freshPython();
let advance = () => "";
console.log("ready");
for await (const job of lines) {
  if (job) {
    const python = unused ?? await freshPython();
    unused = null;
    python.lookUp("inside", "begin")(job);
    advance = python.lookUp("inside", "advance");
  }
  console.log(JSON.stringify({ ...withinLimits(advance), memory: Deno.memoryUsage().rss }));
}
Deno.exit(); // Emscripten keeps the event loop alive.
