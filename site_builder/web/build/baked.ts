import { svgFile } from "../draw/svg.ts";

/** An <svg> as text: for the page, or with real `colours` for a file. `id` is its own alone. */
export function bakedSvg(svg: Element, id: string, colours: Record<string, string> | null): string {
  return (colours ? svgFile(svg, (name) => colours[name]) : svg.outerHTML)
    // Plot numbers its clip paths afresh in each process, and the page has them all in one.
    .replaceAll("plot-clip-", `${id}-`)
    // A tenth of a pixel is fine enough, and it keeps the page light.
    .replace(/ d="[^"]*"/g, (path) => path.replace(/(\.\d)\d+/g, "$1").replaceAll(" -", "-"));
}
