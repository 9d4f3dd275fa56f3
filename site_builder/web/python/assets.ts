/** The compressed files at the end of the page. */
import { t } from "../ui/strings.ts";
import type { FromUnpacker, InlineFile, ToUnpacker } from "./protocol.ts";

const POLL_MS = 25;

/** Run `create` once for the whole page, though each bundle has its own copy of this module. */
export function once<T>(key: string, create: () => T): T {
  const shared = globalThis as unknown as Record<symbol, T>;
  return shared[Symbol.for(`qlab.${key}`)] ??= create();
}

/** Only a module from a data: URL starts everywhere, from file:// and in a sandbox too. */
export function startWorker(url: string): Worker {
  return new Worker(url, { type: "module" });
}

export function workerRefused(): string {
  return t("This browser would not start the page's background worker. Try a newer browser.");
}

export async function unpack(name: string): Promise<Uint8Array<ArrayBuffer>> {
  if (typeof WebAssembly === "undefined") {
    throw new Error(t("This browser has WebAssembly turned off, as in Lockdown Mode."));
  }
  if (typeof DecompressionStream === "undefined") {
    throw new Error(t("This browser is too old. Use Chrome 112, Firefox 114 or Safari 16.4 on."));
  }
  // The wasm is most of the work, so it has a worker to itself.
  const lane = name === "wasm" ? "wasm" : "others";
  const reply = await once(`unpacker.${lane}`, () => new Unpacker()).unpack(name);
  if (!reply) throw new Error(workerRefused());
  if ("bytes" in reply) return reply.bytes;
  if ("damaged" in reply) throw new Error(t("This file is damaged. Download it again."));
  throw wasmRefused(reply.cause);
}

/** A worker that starts while its first asset is still on the way, and ends after its last. */
class Unpacker {
  private worker: Promise<Worker> | null = null;
  private wanted = 0;
  private wasRefused = false;
  private readonly waiting: ((reply: FromUnpacker | null) => void)[] = [];

  /** Gives null if the browser would not start the worker. */
  async unpack(name: string): Promise<FromUnpacker | null> {
    this.wanted++;
    const starting = this.worker ??= this.start();
    try {
      const [worker, asset] = await Promise.all([starting, arrived(name)]);
      if (this.wasRefused) return null;
      worker.postMessage(asset satisfies ToUnpacker);
      return await new Promise((resolve) => this.waiting.push(resolve));
    } finally {
      if (!--this.wanted) {
        this.worker = null;
        starting.then((worker) => worker.terminate(), () => {});
      }
    }
  }

  private async start(): Promise<Worker> {
    const decoder: ToUnpacker = await arrived("decoder");
    const worker = startWorker(document.getElementById("unpacker")!.textContent!);
    this.wasRefused = false;
    worker.onmessage = ({ data }) => this.waiting.shift()!(data);
    worker.onerror = () => {
      this.wasRefused = true;
      for (const resolve of this.waiting.splice(0)) resolve(null);
    };
    worker.postMessage(decoder);
    return worker;
  }
}

export function wasmRefused(cause: unknown): Error {
  return new Error(
    t("This browser would not run WebAssembly ({cause}).", { cause: String(cause) }),
  );
}

/** Wait for an asset for as long as the page is still downloading. */
async function arrived(name: string): Promise<InlineFile> {
  let end;
  while (!(end = document.getElementById(`asset-${name}`))) {
    if (document.readyState !== "loading") {
      throw new Error(t("This file is incomplete: its end is missing. Download it again."));
    }
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  const lines = document.querySelectorAll(`script[data-asset="${name}"]`);
  return {
    lines: Array.from(lines, (line) => line.textContent!),
    size: Number(end.dataset.size),
    checksum: Number(end.dataset.checksum),
  };
}
