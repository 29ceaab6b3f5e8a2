// Starts `lamella explore` and Chromium. The variables LAMELLA, PYTHON and CHROMIUM name the
// programs; the Python needs pyarrow.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = path.resolve(import.meta.dirname, "../../../..");
const { LAMELLA = path.join(ROOT, "target/debug/lamella"), PYTHON = "python3" } = process.env;

export function makeFiles(folder) {
  execFileSync(PYTHON, [path.join(import.meta.dirname, "make_files.py"), folder]);
}

export function launch() {
  const onPath = process.env.PATH.split(path.delimiter).map((it) => path.join(it, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert(executablePath, "chromium is not on PATH");
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: quiet.map((it) => `--disable-${it}`) });
}

/** Serves `file`, or the penguins. */
export async function serve(file) {
  const args = ["explore", "--no-open", ...(file ? [file] : [])];
  const server = spawn(LAMELLA, args, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(() => [null]);
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert(address, `lamella explore ${file} printed no address`);
  return { address, stop: () => server.kill() };
}

/** Waits until the page shows the place in its address, and has nothing left to load. */
export async function settled(page) {
  await page.waitForFunction(
    () =>
      document.body.dataset.shown === location.hash &&
      !document.querySelector('[aria-busy="true"]'),
  );
}

/** A browser tab on one file. `faults` gathers script errors and breaches of the policy. */
export class Visit {
  static async open(browser, file, options = {}) {
    const visit = new Visit();
    visit.server = await serve(file);
    visit.page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
    visit.faults = [];
    visit.page.on("pageerror", (error) => visit.faults.push(error.message));
    visit.page.on("console", (message) => {
      // A refusal by the server is shown on the page, where the tests look for it.
      const isFault = message.type() === "error" && !message.text().includes("status of 422");
      if (isFault) visit.faults.push(message.text());
    });
    return visit;
  }

  async go(hash) {
    await this.page.goto(`${this.server.address}#${hash}`);
    await settled(this.page);
  }

  async click(selector) {
    await this.page.locator(selector).first().click();
    await settled(this.page);
  }

  async press(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await settled(this.page);
    }
  }

  async enter(label, text) {
    await this.page.getByRole("textbox", { name: label }).fill(text);
    await this.press("Enter");
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The cells of each row of the table under a heading. */
  rows(heading) {
    const rows = this.page.locator(`section:has(h2:has-text("${heading}")) tbody tr`);
    return rows.evaluateAll((all) => all.map((row) => [...row.cells].map((it) => it.textContent)));
  }

  get hash() {
    return new URL(this.page.url()).hash;
  }

  async close() {
    await this.page.close();
    this.server.stop();
  }
}
