// node bundle.mjs FOLDER: writes the page's files to FOLDER, and its libraries' licences beside it.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

const web = fileURLToPath(new URL(".", import.meta.url));
const folder = resolve(process.argv[2]);

const { outputFiles, metafile } = await build({
  absWorkingDir: web,
  entryPoints: { app: "src/main.tsx", style: "src/styles/index.css" },
  outdir: folder,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  // The Markdown parser's build for browsers decodes entities with innerHTML, which our policy forbids.
  conditions: ["worker"],
  metafile: true,
  write: false,
});

/** @param {string} library Its folder. */
function licenceOf(library) {
  const { name, version } = JSON.parse(readFileSync(join(web, library, "package.json"), "utf8"));
  const file = readdirSync(join(web, library)).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file`);
  return `${name} ${version}\n\n${readFileSync(join(web, library, file), "utf8").trim()}\n`;
}

const libraries = Object.keys(metafile.inputs).flatMap(
  (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
);
const licences = [...new Set(libraries)].sort().map(licenceOf).join("\n\n");

cpSync(join(web, "public"), folder, { recursive: true });
writeFileSync(join(folder, "../page-licences.txt"), licences);
for (const { path, text } of outputFiles) {
  // A shared file holds the script: so it carries the licences, and nothing that opens an HTML comment.
  const script = `${text}/*\n${licences.replaceAll("*/", "* /")}*/\n`.replaceAll("<!--", "\\x3C!--");
  writeFileSync(path, path.endsWith(".js") ? script : text);
}
