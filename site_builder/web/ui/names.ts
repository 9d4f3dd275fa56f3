import { t } from "./strings.ts";

export function actionNames(): string[] {
  return [t("up"), t("right"), t("down"), t("left")];
}

/** `names` is a picture's. It has none for a cell of a hidden map. */
export function tileName(names: Record<string, string>, tile: string): string {
  return names[tile] ?? t("hidden");
}
