// A day's work with a real host on the built-in simulator. tests/editors/test_vscode.py starts it.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const { folder, repaired, ...setUp } = JSON.parse(process.argv[2]);
const code = await Workbench.open(setUp);
const { page } = code;
const row = (text) => code.rows.filter({ hasText: text });
const run = () => code.command("dpucheck: Run on the Simulator");

async function seeStaleFinding() {
  await row("main.c:15 (stale)").waitFor();
  await code.squiggle.waitFor({ state: "detached" });
  await page.locator(".editor-instance .squiggly-info").waitFor({ state: "attached" });
}

try {
  await code.step("day-run", async () => {
    await page.locator(".explorer-item", { hasText: "main.c" }).click();
    await code.statusItem("dpucheck: no trace").click();
    await run();
    await code.answer("Host command", "source env.sh && build && ./host O2/program.elf main.c");
    await code.statusItem("dpucheck: 1 finding").waitFor();
    await code.squiggle.waitFor({ state: "attached" });
    await row("main.c:12").waitFor();
  });

  await code.step("day-edit", async () => {
    await code.goToLine("12:16");
    await page.keyboard.insertText("1 + ");
    await page.keyboard.press("Control+Home");
    await page.keyboard.insertText("/* One */\n/* two */\n/* three */\n");
    await page.keyboard.press("Control+S");
    await page.locator(".tab.dirty").waitFor({ state: "detached" });
    await seeStaleFinding();
  });

  await code.step("day-build-fails", async () => {
    await run();
    await code.statusItem("dpucheck: could not check").waitFor();
    await code.sidebar.getByText("status 1").waitFor();
    await seeStaleFinding();
  });

  await code.step("day-reload", async () => {
    await page.reload();
    await code.statusItem("dpucheck: could not check").click();
    // VS Code saves which editors are open only every few seconds.
    await row("main.c:15 (stale)").click();
    await seeStaleFinding();
  });

  await code.step("day-repaired", async () => {
    for (const file of ["main.c", "O2/program.elf"]) {
      copyFileSync(join(repaired, file), join(folder, file));
    }
    // Just after a reload VS Code may not be watching the file yet.
    await code.command("File: Revert File");
    await run();
    await code.statusItem("dpucheck: clean").waitFor();
    await code.sidebar.getByText("No findings.").waitFor();
    await page.locator(".editor-instance .squiggly-info").waitFor({ state: "detached" });
  });

  await code.step("day-schedules", async () => {
    await code.command("dpucheck: Run under Other Schedules");
    await page.locator(".xterm-rows", { hasText: "--seed 10" }).waitFor();
    await code.statusItem("dpucheck: clean").waitFor();
  });

  await code.step("day-outdated", async () => {
    await code.goToLine("1");
    await page.keyboard.insertText("int more;\n");
    await code.statusItem("dpucheck: out of date").waitFor();
    await code.command("File: Revert File");
    await code.statusItem("dpucheck: clean").waitFor();
  });

  await code.step("day-long-run", async () => {
    await code.command("dpucheck: Change the Host Command");
    await code.answer("Host command", "./host endless.elf main.c");
    await run();
    await code.statusItem("dpucheck: running, 1 finding").waitFor();
    await code.sidebar.getByText("instructions").waitFor();
  });

  await code.step("day-cancelled", async () => {
    await page.reload();
    await code.statusItem("dpucheck: running, 1 finding").click();
    await code.command("dpucheck: Stop the Run");
    await code.statusItem("dpucheck: could not check").waitFor();
    await row("null-dereference").waitFor();
  });
} finally {
  await code.close();
}
