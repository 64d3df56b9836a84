// A first session with the extension in examples/factors. tests/editors/test_vscode.py starts it.
import assert from "node:assert";
import { once } from "node:events";
import { copyFileSync, existsSync, rmSync, watch } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const { folder, trace, host, ...setUp } = JSON.parse(process.argv[2]);
const MESSAGE = "one element past the end";

const code = await Workbench.open(setUp);
const { page } = code;
const runButton = code.sidebar.locator(".monaco-button", { hasText: "Run on the Simulator" });
const dropped = join(folder, "trace-0000-00");

async function seeFinding() {
  await code.statusItem("dpucheck: 1 finding").waitFor();
  await code.squiggle.waitFor({ state: "attached" });
  await code.rows.filter({ hasText: MESSAGE }).waitFor();
}

async function seeNoFinding() {
  await code.statusItem("dpucheck: no trace").waitFor();
  await code.squiggle.waitFor({ state: "detached" });
  await code.sidebar.getByText("No trace yet").waitFor();
}

try {
  await code.step("welcome", async () => {
    await page.locator(".explorer-item", { hasText: "main.c" }).click();
    await code.statusItem("dpucheck: no trace").click();
    await seeNoFinding();
    await code.sidebar.getByText("trusted workspace").waitFor();
    await runButton.waitFor({ state: "hidden" });
  });

  await code.step("trusted", async () => {
    assert(!existsSync(join(folder, "own-server.ran")), "The untrusted folder chose the server.");
    const changes = watch(folder).unref();
    await code.statusItem("Restricted Mode").click();
    await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust/ }).first().click();
    await page.locator(".workspace-trust-editor.trusted").waitFor();
    await page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
    await page.locator(".workspace-trust-editor").waitFor({ state: "hidden" });
    while (!existsSync(join(folder, "own-server.ran"))) {
      await once(changes, "change", { signal: globalThis.AbortSignal.timeout(60_000) });
    }
    changes.close();
  });

  await code.step("call-stack", async () => {
    copyFileSync(trace, dropped);
    await seeFinding();
    // Before any click: VS Code drops a pending request for lenses when the editor loses the focus.
    await page.locator(".codelens-decoration", { hasText: "instructions" }).first().waitFor();
    await code.rows.filter({ hasText: "out-of-bounds" }).waitFor();
    await code.rows.filter({ hasText: MESSAGE }).locator(".monaco-tl-twistie").click();
    await code.rows.filter({ hasText: "called from main" }).click();
    await code.statusItem("Ln 16,").waitFor();
    await code.rows.filter({ hasText: "in scale" }).click();
    await code.statusItem("Ln 11,").waitFor();
  });

  await code.step("finding", async () => {
    await page.keyboard.press("Control+Shift+M");
    await code.problems.filter({ hasText: MESSAGE }).filter({ hasText: "dpucheck" }).waitFor();
    // Leaves room for the hover above the panel.
    await code.dragPanelTo(585);
    await code.pointAtSquiggle();
    await code.hover.filter({ hasText: MESSAGE }).filter({ hasText: /tasklet/i }).waitFor();
    await code.hover.getByText("Quick Fix...").waitFor();
  });

  await code.step("trace-deleted", async () => {
    rmSync(dropped);
    await seeNoFinding();
    await code.problems.first().waitFor({ state: "hidden" });
  });

  await code.step("run", async () => {
    await code.dragPanelTo(350);
    await runButton.click();
    await code.answer("Host command", host);
    await seeFinding();
    await page.locator(".xterm-rows", { hasText: "1 error in 1 trace" }).waitFor();
  });

  await code.step("cleared", async () => {
    await code.command("dpucheck: Clear Findings");
    await seeNoFinding();
  });

  await code.step("run-remembered", async () => {
    await code.command("dpucheck: Run on the Simulator");
    await seeFinding();
  });

  await code.step("host-changed", async () => {
    await code.command("dpucheck: Change the Host Command");
    await code.answer("Host command", "echo another-$((1 + 1))");
    await code.command("dpucheck: Run on the Simulator");
    await page.locator(".xterm-rows", { hasText: "another-2" }).waitFor();
    await code.statusItem("dpucheck: could not check").waitFor();
    await code.sidebar.getByText("wrote no trace").waitFor();
  });

  await code.step("chosen-trace", async () => {
    await code.command("dpucheck: Clear Findings");
    await seeNoFinding();
    await code.command("dpucheck: Check a Trace");
    await code.input.locator(".monaco-list-row", { hasText: "recording" }).click();
    await seeFinding();
  });

  await code.step("config", async () => {
    await code.command("dpucheck: Create a Config File");
    await page.locator(".tab.active", { hasText: ".dpucheck.yaml" }).waitFor();
    // The tab shows before its text does.
    await page.locator(".editor-instance .view-line", { hasText: /^version:/ }).click();
    await page.keyboard.press("Control+Home");
    await page.keyboard.insertText("no-such-key: 1\n");
    await code.squiggle.waitFor({ state: "attached" });
  });
} finally {
  await code.close();
}
