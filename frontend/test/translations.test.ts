import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

type Message = string | Record<string, string>;

const read = (file: string) => JSON.parse(readFileSync(file, "utf8")) as Record<string, Message>;
const forms = (message: Message) => (typeof message === "string" ? { other: message } : message);
const placeholders = (text = "") => new Set(text.match(/\{[^}]*\}/g));
const english = read("translations/en.json");

for (const file of globSync("translations/*")) {
  const language = path.parse(file).name;
  const messages = read(file);

  test(`${language} has exactly the keys of English`, () => {
    assert.deepEqual(Object.keys(messages), Object.keys(english).sort());
  });

  test(`${language} has the placeholders of English in every form`, () => {
    for (const [key, message] of Object.entries(messages)) {
      const wanted = placeholders(forms(english[key] ?? "").other);
      for (const [category, text] of Object.entries(forms(message))) {
        assert.ok(text.trim(), key);
        // A singular may spell its number out.
        const optional = new Set(category === "one" ? ["{count}"] : []);
        assert.deepEqual(placeholders(text).union(optional), wanted.union(optional), key);
      }
    }
  });

  test(`${language} has a form for each count where English has plurals`, () => {
    const rules = new Intl.PluralRules(language);
    const categories = new Set(Array.from({ length: 200 }, (_, count) => rules.select(count))).add("other");
    for (const [key, message] of Object.entries(messages)) {
      if (typeof message === "string" && typeof english[key] === "string") continue;
      assert.deepEqual(new Set(Object.keys(forms(message))), categories, key);
    }
  });
}

test("every text is used", () => {
  const source = globSync("src/**/*.ts")
    .map((file) => readFileSync(file, "utf8"))
    .join();
  // A key may be put together, as in `status.${status}.text`.
  const patterns = Array.from(source.matchAll(/`([a-z_]+\.[\w.]*\$\{[^`]+)`/g), ([, template = ""]) => {
    return new RegExp(`^${template.replace(/\$\{[^}]+\}/g, "\\w+")}(\\.text)?$`);
  });
  const used = (key: string) => source.includes(`"${key}"`) || patterns.some((pattern) => pattern.test(key));
  assert.deepEqual(
    Object.keys(english).filter((key) => !used(key)),
    [],
  );
});
