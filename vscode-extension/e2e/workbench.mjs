// VS Code's window in a browser, as a user sees and works it.
import console from "node:console";
import { join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";

export function launchBrowser(executablePath) {
  return chromium.launch({
    executablePath,
    // Chromium's sandbox refuses to run as root.
    chromiumSandbox: process.getuid() !== 0,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

export class Workbench {
  static async open({ browserPath, url, screenshots }) {
    const browser = await launchBrowser(browserPath);
    const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
    page.setDefaultTimeout(60_000);
    await page.goto(url);
    return new Workbench(browser, page, screenshots);
  }

  constructor(browser, page, screenshots) {
    this.browser = browser;
    this.screenshots = screenshots;
    this.page = page;
    this.squiggle = page.locator(".editor-instance .squiggly-error");
    this.hover = page.locator(".monaco-hover:visible");
    this.problems = page.locator(".markers-panel .monaco-list-row");
    this.sidebar = page.locator(".part.sidebar");
    this.rows = this.sidebar.locator(".monaco-list-row");
    this.input = page.locator(".quick-input-widget");
  }

  close() {
    return this.browser.close();
  }

  async step(name, action) {
    console.log(name);
    try {
      await action();
    } finally {
      await this.page.screenshot({ path: join(this.screenshots, `${name}.png`), animations: "disabled" });
    }
  }

  statusItem(text) {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  async command(title) {
    await this.page.keyboard.press("F1");
    await this.input.locator("input[type=text]").fill(`>${title}`);
    await this.input.locator(".monaco-list-row", { hasText: title }).first().click();
  }

  async answer(title, text) {
    await this.input.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.input.locator("input[type=text]").fill(text);
    await this.page.keyboard.press("Enter");
    await this.input.waitFor({ state: "hidden" });
  }

  async goToLine(line) {
    await this.page.locator(".editor-instance .view-lines").click();
    await this.page.keyboard.press("Control+G");
    await this.input.locator("input[type=text]").fill(`:${line}`);
    await this.page.keyboard.press("Enter");
  }

  /** VS Code drops the request, or closes the menu, if the diagnostics change meanwhile. */
  async quickFix(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    for (let tries = 1; ; tries++) {
      await this.page.keyboard.press("Control+.");
      try {
        return await row.click({ force: true, delay: 300, timeout: 5000 });
      } catch (error) {
        if (tries === 12) {
          throw error;
        }
        await this.page.keyboard.press("Escape");
      }
    }
  }

  async dragPanelTo(top) {
    const { x, y, width } = await this.page.locator(".part.panel").boundingBox();
    await this.page.mouse.move(x + width / 2, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2, top, { steps: 2 });
    await this.page.mouse.up();
  }

  async pointAtSquiggle() {
    const { x, y, width, height } = await this.squiggle.boundingBox();
    await this.page.mouse.move(x + width / 4, y + height / 2, { steps: 4 });
  }
}
