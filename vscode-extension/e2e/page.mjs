// The page of `--format html`, in light and dark.
import assert from "node:assert/strict";
import { join } from "node:path";
import process from "node:process";
import { launchBrowser } from "./workbench.mjs";

const { browserPath, url, texts, screenshots } = JSON.parse(process.argv[2]);
const browser = await launchBrowser(browserPath);
try {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"]) {
    const page = await browser.newPage({ colorScheme, viewport: { width: 1100, height: 800 } });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(url);
    await page.screenshot({ path: join(screenshots, `page-${colorScheme}.png`), fullPage: true });
    assert.deepEqual(requests, [url]);
    assert.equal(await page.locator("script, img").count(), 0);
    const shown = await page.locator("body").innerText();
    for (const text of texts) {
      assert.ok(shown.includes(text), text);
    }
    assert.ok(await page.locator("html").evaluate((root) => root.scrollWidth <= root.clientWidth));
    backgrounds.add(await page.locator("body").evaluate((body) => globalThis.getComputedStyle(body).backgroundColor));
  }
  assert.equal(backgrounds.size, 2);
} finally {
  await browser.close();
}
