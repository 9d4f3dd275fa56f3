import { TEXT } from "./shapes.ts";

const colours = new Map<string, string>();
const darkMode = matchMedia("(prefers-color-scheme: dark)");
darkMode.addEventListener("change", () => colours.clear());

/** A colour of tokens.css, as it is in the present theme. */
export function themeColour(name: string): string {
  if (!colours.has(name)) {
    const style = getComputedStyle(document.documentElement);
    colours.set(name, style.getPropertyValue(`--${name}`).trim());
  }
  return colours.get(name)!;
}

/** The smallest text of a drawing. It grows with the page's type, as when presenting. */
export function leastText(): number {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  return rem > 16 ? 0.75 * rem : TEXT;
}

/** Call back whenever a canvas would now be painted differently: theme, zoom or font. */
export function onAppearanceChange(repaint: () => void): void {
  darkMode.addEventListener("change", repaint);
  document.fonts.addEventListener("loadingdone", repaint);
  const watchPixelRatio = () =>
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      repaint();
      watchPixelRatio();
    }, { once: true });
  watchPixelRatio();
}
