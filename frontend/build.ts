// Bundles `src` into the integration's folder. With `--check`, writes nothing and fails if that folder is stale.

import { glob, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";

import { build, transform, type Plugin } from "esbuild";

const OUTPUT = path.join(import.meta.dirname, "../custom_components/csi_rooms/frontend");

/** Imports a style sheet as minified text, for Lit to adopt into a shadow root. */
const cssAsText: Plugin = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async (file) => {
      const { code } = await transform(await readFile(file.path), { loader: "css", minify: true });
      return { contents: code, loader: "text" };
    });
  },
};

const languages = (await readdir(path.join(import.meta.dirname, "translations"))).map((name) => path.parse(name).name);
const { outputFiles } = await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: ["src/card/register.ts", "src/panel/panel.ts", "src/count/page.ts", "src/count/downsample.ts"],
  outdir: OUTPUT,
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  target: "es2022",
  minify: true,
  charset: "utf8",
  define: { LANGUAGES: JSON.stringify(languages.sort()) },
  plugins: [cssAsText],
  write: false,
});

if (process.argv.includes("--check")) {
  const built = new Map(outputFiles.map((file) => [file.path, file.text]));
  const present = await Array.fromAsync(glob("**/*.*", { cwd: OUTPUT }), (name) => path.join(OUTPUT, name));
  for (const file of new Set([...built.keys(), ...present])) {
    if (built.get(file) !== (await readFile(file, "utf8").catch(() => null))) {
      console.error(
        `${path.relative(OUTPUT, file)} is stale. Run "npm run build" in frontend/, and commit the result.`,
      );
      process.exitCode = 1;
    }
  }
} else {
  await rm(OUTPUT, { recursive: true, force: true });
  for (const file of outputFiles) {
    await mkdir(path.dirname(file.path), { recursive: true });
    await writeFile(file.path, file.contents);
  }
}
