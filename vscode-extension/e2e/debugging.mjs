// From a squiggle back to its cause. tests/editors/test_vscode.py starts it.
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const code = await Workbench.open(JSON.parse(process.argv[2]));
const { page } = code;
const row = (text) => code.rows.filter({ hasText: text });
const variable = (name) => page.locator(".debug-variables .monaco-list-row").filter({ has: page.getByText(new RegExp(`^${name}\\W*$`)) });
const tool = (label) => page.locator(`.debug-toolbar [aria-label^="${label}"]`);
const stoppedAt = (line) => page.locator(".debug-call-stack .monaco-list-row", { hasText: new RegExp(`main.c\\D*${line}\\b`) }).waitFor();

async function chooseInMenu(target, title) {
  await target.click({ button: "right" });
  // A menu ignores clicks for a moment after it opens.
  await page.getByRole("menuitem", { name: title }).click({ delay: 300 });
}

async function stopDebugging() {
  await tool("Stop").click();
  await tool("Stop").waitFor({ state: "hidden" });
}

try {
  await code.step("debug-at-finding", async () => {
    await page.locator(".explorer-item", { hasText: "main.c" }).click();
    await code.statusItem("dpucheck: 1 finding").waitFor();
    await code.command("dpucheck: Run on the Simulator");
    await code.answer("Host command", "./host O0/program.elf main.c");
    await code.statusItem("dpucheck: 2 findings").waitFor();
    await code.goToLine("28:22");
    await code.squiggle.waitFor({ state: "attached" });
    await code.quickFix("Debug this finding");
    await page.locator(".exception-widget", { hasText: "null-dereference" }).waitFor();
    await variable("a").getByText("0x0").waitFor();
  });

  await code.step("debug-why", async () => {
    await chooseInMenu(variable("a"), "Why This Value?");
    await page.locator(".repl", { hasText: "main.c:22" }).waitFor();
  });

  await code.step("debug-why-step", async () => {
    await row("#2 main.c:22").click();
    await stoppedAt(22);
    await tool("Continue").click();
    await stoppedAt(28);
  });

  await code.step("debug-why-in-watch", async () => {
    await code.command("Debug: Focus on Watch View");
    await page.locator(".pane-header", { hasText: "Watch" }).hover();
    await page.locator('[aria-label="Add Expression"]').click();
    await page.locator(".debug-watch input").fill("updates[i]");
    await page.keyboard.press("Enter");
    await chooseInMenu(page.locator(".debug-watch .monaco-list-row", { hasText: /updates\[i\].*\d/ }), "Why This Value?");
    await page.locator(".repl", { hasText: "updates[i] = " }).waitFor();
  });

  await code.step("debug-at-cause", async () => {
    await chooseInMenu(variable("a"), "Break on Value Change");
    await page.locator(".debug-breakpoints .monaco-list-row").filter({ has: page.getByText("a", { exact: true }) }).waitFor();
    await tool("Reverse").click();
    await page.locator(".repl", { hasText: "`a` is written by tasklet 0 at main.c:27" }).waitFor();
    await stoppedAt(27);
  });

  await code.step("debug-last-run", async () => {
    await stopDebugging();
    await code.command("dpucheck: Debug the Last Run");
    await stoppedAt(26);
    await stopDebugging();
  });

  await code.step("debug-with-f5", async () => {
    await page.locator(".editor-instance .view-lines").click();
    await page.keyboard.press("F5");
    await code.input.locator(".monaco-list-row", { hasText: "a recorded DPU run" }).first().click();
    await stoppedAt(26);
  });

  await code.step("debug-after-edit", async () => {
    await page.locator(".editor-instance .view-lines").click();
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Enter");
    await page.locator(".tab.dirty").waitFor();
    await tool("Continue").click();
    await stoppedAt(28);
    await page.locator(".debug-call-stack .monaco-list-row", { hasText: "as it ran" }).waitFor();
  });

  await code.step("debug-at-end", async () => {
    await tool("Continue").click();
    await page.locator(".debug-call-stack .monaco-list-row", { hasText: /end of the run.*main.c/ }).waitFor();
    await variable("updates").waitFor();
  });

  await code.step("debug-disassembly", async () => {
    await tool("Step Back").click();
    await page.locator(".debug-call-stack .monaco-list-row", { hasText: /^main/ }).waitFor();
    await code.command("Open Disassembly View");
    await page.locator(".disassembly-view .monaco-list-row", { hasText: "r22" }).first().waitFor();
  });

  await code.step("debug-edit-undone", async () => {
    await stopDebugging();
    await page.locator(".tab.dirty").click();
    await code.command("File: Revert File");
    await page.locator(".tab.dirty").waitFor({ state: "hidden" });
  });

  await code.step("debug-race", async () => {
    await code.statusItem("dpucheck: 2 findings").click();
    await row("partial").hover();
    await code.sidebar.locator('[aria-label="Debug This Finding"]:visible').click();
    await page.locator(".exception-widget", { hasText: "data-race" }).waitFor();
    await tool("Go to the Other Side").click();
    await page.locator(".exception-widget", { hasText: "the other side" }).waitFor();
  });
} finally {
  await code.close();
}
