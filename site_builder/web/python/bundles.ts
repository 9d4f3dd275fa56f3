import { once, unpack } from "./assets.ts";

/** The exports of <name>.bundle.ts, which is unpacked and evaluated on first use. */
export function loadBundle<T>(name: string): Promise<T> {
  return once(`bundle.${name}`, async () => {
    // The page's policy lists this text's hash, so it may run as an inline script.
    const script = document.createElement("script");
    script.textContent = new TextDecoder().decode(await unpack(`bundle-${name}`));
    document.head.append(script);
    script.remove();
    const { bundle } = script as { bundle?: T };
    if (!bundle) throw new Error(`The bundle "${name}" did not run.`);
    return bundle;
  });
}
