// A user finds where a kernel's time goes, and sees what a change gains.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Workbench } from "./workbench.mjs";

const facts = JSON.parse(process.argv[2]);
const code = await Workbench.open(facts);
const { page } = code;

function setShared(value) {
  writeFileSync(join(facts.folder, "commands"), `// host: fill samples 0 1024 64; set shared ${value}; launch\n`);
}

try {
  await code.step("1-hot-line", async () => {
    setShared(1);
    await code.rows.filter({ hasText: "main.c" }).first().dblclick();
    await code.statusItem("dpucheck: no trace").waitFor();
    await code.command("dpucheck: Run on the Simulator");
    await code.answer("", "./host O2/program.elf commands");
    await code.statusItem("dpucheck: clean, 529 µs").waitFor();
    await code.goToLine(20);
    await page.locator(".codelens-decoration", { hasText: "µs (100%)" }).waitFor();
    await page.waitForFunction(() =>
      [...globalThis.document.querySelectorAll(".view-line span span")].some((span) =>
        globalThis.getComputedStyle(span, "::after").content.includes("mostly spinning"),
      ),
    );
  });

  const shown = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await code.step("2-page", async () => {
    await code.command("dpucheck: Show Where the Time Goes");
    await shown.getByText("lock-contention").first().waitFor();
  });

  await code.step("3-quicker", async () => {
    setShared(0);
    await code.command("dpucheck: Run on the Simulator");
    await code.statusItem("dpucheck: clean, 232 µs (-56%)").waitFor();
    await shown.getByText("232 µs").first().waitFor();
  });
} finally {
  await code.close();
}
