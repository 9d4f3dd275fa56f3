/** The interface's words, from the table that qengine/text/wording.py describes. */
import { formatCount } from "./numbers.ts";
import { pageData } from "./page-data.ts";

type Values = Record<string, string | number>;

let translations: Record<string, string> | undefined;

/** For scripts that run at build time, where there is no page to read translations from. */
export function useTranslations(strings: Record<string, string>): void {
  translations = strings;
}

/** Translate a text, which is its own key, and fill in its {placeholders}. */
export function t(text: string, values: Values = {}): string {
  return filled(lookUp(text) ?? text, values);
}

/** Like `t`, in the form that suits `count`, which also fills {count}. */
export function plural(one: string, many: string, count: number, values: Values = {}): string {
  const form = lookUp("")?.[Math.min(count, 100 + count % 100)];
  const text = lookUp(`${many}#${form}`) ?? lookUp(many) ?? (count === 1 ? one : many);
  return filled(text, { count: formatCount(count), ...values });
}

function lookUp(key: string): string | undefined {
  translations ??= pageData<{ strings?: Record<string, string> }>().strings ?? {};
  return Object.hasOwn(translations, key) ? translations[key] : undefined;
}

function filled(text: string, values: Values): string {
  return text.replace(/\{(\w+)\}/g, (slot, name) => String(values[name] ?? slot));
}
