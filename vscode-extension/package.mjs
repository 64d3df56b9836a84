// Makes one .vsix that holds the bundled client and the server. Usage: node package.mjs [OUTPUT]
// DPUCHECK names the server's executable; the default is ../build/dpucheck-lsp.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import console from "node:console";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { bundledNotices } from "./notices.mjs";

const server = process.env.DPUCHECK ?? "../build/dpucheck-lsp";
const serverNotices = "../build/THIRD-PARTY-NOTICES.txt";
for (const path of [server, serverNotices]) {
  if (!existsSync(path)) {
    console.error(`${path} does not exist. Run scripts/build first.`);
    process.exit(1);
  }
}
mkdirSync("server", { recursive: true });
copyFileSync(server, "server/dpucheck-lsp");
chmodSync("server/dpucheck-lsp", 0o755);

const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  platform: "node",
  target: "node18",
  external: ["vscode"],
  metafile: true,
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", readFileSync(serverNotices, "utf8") + bundledNotices(metafile));

await createVSIX({
  packagePath: process.argv[2] ?? "dpucheck.vsix",
  target: `linux-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
