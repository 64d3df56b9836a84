// The licence notices of the npm packages that esbuild put in a bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const rule = "=".repeat(78);

export function bundledNotices(metafile) {
  const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)].sort().map(noticeOf).join("");
}

function noticeOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|third-?party-?notices)/i.test(file));
  if (files.length === 0) {
    throw new Error(`${folder} is bundled but has no licence file.`);
  }
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8"));
  return `\n${rule}\n${name} (npm package ${version}, in extension.js)\n${rule}\n\n${texts.join("\n")}`;
}
