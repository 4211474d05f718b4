// Texts in the user's language, from the files in `translations`. A page has one language at a time.

import english from "../../translations/en.json";

export type Key = keyof typeof english;
/** A text with `{placeholders}`, or one for each plural category of the placeholder `count`. */
type Message = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string });
type Messages = Partial<Record<Key, Message>>;

function locale(language: string, messages: Messages) {
  return {
    language,
    messages,
    plurals: new Intl.PluralRules(language),
    numbers: new Intl.NumberFormat(language, { maximumFractionDigits: 1 }),
    collator: new Intl.Collator(language, { numeric: true, sensitivity: "base" }),
  };
}

let current = locale("en", english);
let wanted = "en";

/** Switches to a language such as `de-CH`, or to English if there is no file for it or the file cannot be fetched. */
export async function setLanguage(language: string): Promise<void> {
  wanted = language;
  const file = [language, new Intl.Locale(language).language].find((name) => LANGUAGES.includes(name));
  const loaded =
    file && ((await import(`../../translations/${file}.json`).catch(() => null)) as { default: Messages } | null);
  if (wanted === language) current = loaded ? locale(language, loaded.default) : locale("en", english);
}

/** The language that texts are in. */
export const language = (): string => current.language;

/** Whether there is a text for a key that was put together from what the server sent. */
export const isKey = (key: string): key is Key => key in english;

/** The text for `key`. The value `count` picks its plural form. */
export function t(key: Key, values: Record<string, string | number> = {}): string {
  const message: Message = current.messages[key] ?? english[key];
  const text =
    typeof message === "string" ? message : (message[current.plurals.select(Number(values.count))] ?? message.other);
  return text.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? "";
    return typeof value === "number" ? current.numbers.format(value) : value;
  });
}

export const allOf = (names: string[]): string => new Intl.ListFormat(current.language).format(names);

export const oneOf = (names: string[]): string =>
  new Intl.ListFormat(current.language, { type: "disjunction" }).format(names);

export const percent = (fraction: number): string => fraction.toLocaleString(current.language, { style: "percent" });

export const byName = (one: { name: string }, other: { name: string }): number =>
  current.collator.compare(one.name, other.name);
