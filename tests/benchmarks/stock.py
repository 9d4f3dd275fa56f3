"""The baseline: Pyodide as npm ships it, gzipped and inlined into one otherwise empty page."""

import base64
import gzip
import json

from site_builder.support.toolchain import npm_file

# The scripts are needed first.
FILES = [
    "pyodide.mjs",
    "pyodide-lock.json",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
]

# The worker starts before the files are parsed, and decodes each the quickest plain way.
WORKER = """
const network = fetch, given = {}, coming = {};
const take = (name) => coming[name] ??= new Promise((resolve) => given[name] = resolve);
onmessage = ({ data: [name, text] }) => (take(name), given[name](text));
const read = async (name) => {
  const text = await take(name);
  const { body } = Uint8Array.fromBase64
    ? new Response(Uint8Array.fromBase64(text))
    : await network("data:application/gzip;base64," + text);
  const headers = { "Content-Type": "application/wasm" };
  return new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers });
};
const load = async (name) => {
  const bytes = new Uint8Array(await (await read(name)).arrayBuffer());
  return import(bytes.toBase64
    ? "data:text/javascript;base64," + bytes.toBase64()
    : "data:text/javascript," + encodeURIComponent(new TextDecoder().decode(bytes)));
};
globalThis.fetch = (url) => read(String(url).split("/").pop());
(async () => {
  const [loader, module, lock] = await Promise.all(
    [load("pyodide.mjs"), load("pyodide.asm.mjs"), read("pyodide-lock.json")]);
  const pyodide = await loader.loadPyodide({
    createPyodideModule: module.default,
    lockFileContents: await lock.json(),
    indexURL: "https://stock.invalid/",
    packageBaseUrl: "https://stock.invalid/",
  });
  postMessage({ isReady: true });
  postMessage({ result: pyodide.runPython(await take("source")) });
  onmessage = ({ data }) => postMessage({ result: pyodide.runPython(data) });
})().catch((error) => postMessage({ error: String(error) }));
"""

PAGE = """<!doctype html><meta charset="utf-8"><title>Stock Pyodide</title>
<script>
const worker = new Worker("data:text/javascript;base64,%s", { type: "module" });
window.stock = new Promise((resolve, reject) => {
  let readyMs;
  worker.onmessage = ({ data: { isReady, result, error } }) => {
    if (isReady) readyMs = performance.now();
    else if (error) reject(new Error(error));
    else resolve({ readyMs, result });
  };
});
const runPython = (source) => new Promise((resolve) => {
  worker.onmessage = ({ data }) => resolve(data.result);
  worker.postMessage(source);
});
const send = (name) => worker.postMessage([name, document.getElementById(name).textContent]);
worker.postMessage(["source", %s]);
</script>"""
FILE = '<script type="text/plain" id="{0}">{1}</script><script>send("{0}")</script>'


def stock_page(folder, python_source=""):
    """Write the page. On it, `await window.stock` gives `readyMs`, and the source's `result`."""
    source = json.dumps(python_source).replace("<", "\\u003c")
    html = PAGE % (base64.b64encode(WORKER.encode()).decode(), source)
    for name in FILES:
        data = gzip.compress(npm_file("pyodide", name).read_bytes(), 6)
        html += FILE.format(name, base64.b64encode(data).decode())
    page = folder / "stock.html"
    page.write_text(html, encoding="utf-8")
    return page
