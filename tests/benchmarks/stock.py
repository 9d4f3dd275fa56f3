"""The baseline: Pyodide as npm ships it, gzipped and inlined into one otherwise empty page."""

import base64
import gzip
import json

from site_builder.support.toolchain import npm_file

FILES = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
]

WORKER = """
onmessage = async ({ data: { files, source } }) => {
  const network = fetch;
  const read = async (name) => {
    const { body } = await network("data:application/gzip;base64," + files[name]);
    const headers = { "Content-Type": "application/wasm" };
    return new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers });
  };
  const load = async (name) =>
    import("data:text/javascript," + encodeURIComponent(await (await read(name)).text()));
  globalThis.fetch = (url) => read(String(url).split("/").pop());
  try {
    const [loader, module] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
    const pyodide = await loader.loadPyodide({
      createPyodideModule: module.default,
      lockFileContents: await (await read("pyodide-lock.json")).json(),
      indexURL: "https://stock.invalid/",
      packageBaseUrl: "https://stock.invalid/",
    });
    postMessage({ isReady: true });
    postMessage({ result: pyodide.runPython(source) });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
"""

PAGE = """<!doctype html><meta charset="utf-8"><title>Stock Pyodide</title>
<script type="application/json" id="input">%s</script>
<script>
window.stock = new Promise((resolve, reject) => {
  const worker = new Worker("data:text/javascript;base64,%s", { type: "module" });
  let readyMs;
  worker.onmessage = ({ data: { isReady, result, error } }) => {
    if (isReady) readyMs = performance.now();
    else if (error) reject(new Error(error));
    else resolve({ readyMs, result });
  };
  worker.postMessage(JSON.parse(document.getElementById("input").textContent));
});
</script>"""


def stock_page(folder, python_source=""):
    """Write the page. On it, `await window.stock` gives `readyMs`, and the source's `result`."""
    files = {
        name: base64.b64encode(gzip.compress(npm_file("pyodide", name).read_bytes(), 6)).decode()
        for name in FILES
    }
    data = json.dumps({"files": files, "source": python_source}).replace("<", "\\u003c")
    page = folder / "stock.html"
    page.write_text(PAGE % (data, base64.b64encode(WORKER.encode()).decode()), encoding="utf-8")
    return page
