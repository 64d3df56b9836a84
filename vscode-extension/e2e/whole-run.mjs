// From a wrong element of the host's result to the kernel's loop. tests/editors/test_vscode.py starts it.
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const code = await Workbench.open(JSON.parse(process.argv[2]));
const { page } = code;
const frame = (pattern) => page.locator(".debug-call-stack .monaco-list-row", { hasText: pattern }).first().waitFor();

try {
  await code.step("whole-why", async () => {
    await page.locator(".explorer-item", { hasText: "host.c" }).click();
    await code.statusItem(/dpucheck: /).waitFor();
    await code.goToLine("31");
    await code.command("dpucheck: Why This Fetched Value?");
    await code.answer("Which bytes of what host.c:31 fetched?", "1082*4");
    await page.locator(".pane-header", { hasText: "10820000 on DPU 0000-07" }).waitFor();
  });

  await code.step("whole-link", async () => {
    await code.rows.filter({ hasText: "#2 main.c:38" }).click();
    await code.statusItem("DPU 0000-07, launch 1").waitFor();
    await frame(/main.c\D*38\b/);
  });

  await code.step("whole-dpus", async () => {
    await code.statusItem("DPU 0000-07").click();
    await code.input.locator(".monaco-list-row", { hasText: /DPU 3.*0000-03 · no findings · [\d.]+ [µm]s/ }).waitFor();
  });

  await code.step("whole-switched", async () => {
    await code.input.locator(".monaco-list-row", { hasText: "0000-03" }).click();
    await code.statusItem("DPU 0000-03").waitFor();
    await frame(/dpu_launch, call 17 of 33/);
  });
} finally {
  await code.close();
}
