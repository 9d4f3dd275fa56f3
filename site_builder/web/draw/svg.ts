import { BASELINE, FONT, round, type Shape } from "./shapes.ts";

const SVG = "http://www.w3.org/2000/svg";
const WHITE = "#ffffff";

/** The shapes as an <svg>, with colours as CSS variables so that it follows the theme. */
export function toSvg(
  shapes: Shape[],
  width: number,
  height: number,
  page: Document = document,
): SVGElement {
  const make = (tag: string, attributes: Record<string, string | number | undefined>) => {
    const made = page.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (value !== undefined) made.setAttribute(name, String(value));
    }
    return made;
  };
  const colour = (name?: string) => name && `var(--${name})`;
  const svg = make("svg", {
    viewBox: `0 0 ${width} ${height}`,
    width,
    height,
    fill: "none",
    "font-family": FONT.replaceAll('"', "'"),
    "text-anchor": "middle",
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  });
  // Between two paths, the texts of one style share a group.
  const styles = new Map<string, Element>();
  for (const shape of shapes) {
    if ("text" in shape) {
      const style = {
        fill: colour(shape.fill),
        "font-size": round(shape.size),
        "text-anchor": shape.anchor,
        "font-weight": shape.bold ? 650 : undefined,
      };
      const key = JSON.stringify(style);
      if (!styles.has(key)) styles.set(key, svg.appendChild(make("g", style)));
      const text = make("text", { x: round(shape.x), y: round(shape.y + BASELINE * shape.size) });
      text.textContent = shape.text;
      styles.get(key)!.append(text);
    } else if (shape.path) {
      styles.clear();
      svg.append(make("path", {
        d: shape.path,
        fill: colour(shape.fill),
        stroke: colour(shape.stroke),
        "stroke-width": shape.width && round(shape.width),
        opacity: shape.opacity,
      }));
    }
  }
  return svg;
}

/** An <svg> as a file of its own: real colours for variables, on white. */
export function svgFile(svg: Element, resolve: (name: string) => string): string {
  const copy = svg.cloneNode(true) as Element;
  const background = svg.ownerDocument.createElementNS(SVG, "rect");
  for (const side of ["width", "height"]) background.setAttribute(side, "100%");
  background.setAttribute("fill", WHITE);
  copy.insertBefore(background, copy.firstChild);
  // A file has a <title> in place of labels, which as attributes linkedom would not escape for XML.
  const title = svg.ownerDocument.createElementNS(SVG, "title");
  title.textContent = copy.getAttribute("aria-label");
  for (const each of [copy, ...copy.querySelectorAll("svg")]) each.removeAttribute("aria-label");
  copy.insertBefore(title, copy.firstChild);
  copy.setAttribute("xmlns", SVG);
  copy.setAttribute("color", "var(--ink)");
  return copy.outerHTML
    .replace(
      /var\(--([\w-]+)\)/g,
      (variable, name) => name === "paper" ? WHITE : resolve(name) ?? variable,
    )
    .replaceAll("&nbsp;", "&#160;");
}
