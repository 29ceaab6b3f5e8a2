// Starts `lamella explore` and a browser. The variables LAMELLA, PYTHON, CHROMIUM and FIREFOX name
// the programs; the Python needs pyarrow.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const ROOT = path.resolve(import.meta.dirname, "../../../..");
export const LAMELLA = path.resolve(process.env.LAMELLA ?? path.join(ROOT, "target/debug/lamella"));
const PYTHON = process.env.PYTHON ?? "python3";
/** How many milliseconds any one step may take, on a machine that is busy with other work. */
export const PATIENCE = 180_000;

/** A small laptop's screen. */
export const SCREEN = { width: 1280, height: 800 };

export function makeFiles(folder, sets) {
  execFileSync(PYTHON, [path.join(import.meta.dirname, "make_files.py"), folder, ...sets]);
}

export function onPath(program) {
  const paths = process.env.PATH.split(path.delimiter).map((it) => path.join(it, program));
  const found = paths.find(existsSync);
  assert(found, `${program} is not on PATH`);
  return found;
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  const quiet = ["gpu", "quic", "background-networking", "component-update", "sync"];
  return chromium.launch({ executablePath, args: quiet.map((it) => `--disable-${it}`) });
}

/** Serves `file`, which is a path or a list of arguments, or else the penguins. */
export async function serve(file) {
  const args = ["explore", "--no-open", ...[file ?? []].flat()];
  const server = spawn(LAMELLA, args, { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(() => [null]);
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert(address, `lamella explore ${file} printed no address`);
  return { address, stop: () => server.kill() };
}

/**
 * Runs in the page, and counts the requests whose answers it has not read yet. The page does not
 * call itself busy for each of them, such as the one that says what a picked byte belongs to.
 */
function countRequests() {
  globalThis.pendingRequests = 0;
  const count = (owner, name) => {
    const original = owner[name];
    owner[name] = function (...args) {
      globalThis.pendingRequests += 1;
      return original.apply(this, args).finally(() => (globalThis.pendingRequests -= 1));
    };
  };
  count(globalThis, "fetch");
  for (const name of ["json", "text", "arrayBuffer"]) count(Response.prototype, name);
}

/** Waits until the page shows the place in its address, and has nothing left to load. */
export async function settled(page) {
  await page.waitForFunction(
    () =>
      document.body.dataset.shown === location.hash &&
      !document.querySelector('[aria-busy="true"]') &&
      !globalThis.pendingRequests,
  );
}

/** A browser tab on one file. `faults` gathers script errors and breaches of the policy. */
export class Visit {
  static async open(browser, file) {
    const visit = new Visit();
    visit.page = await browser.newPage({ viewport: SCREEN });
    visit.page.setDefaultTimeout(PATIENCE);
    await visit.page.addInitScript(countRequests);
    visit.faults = [];
    visit.page.on("pageerror", (error) => visit.faults.push(error.message));
    visit.page.on("console", (message) => {
      // A refusal by the server is shown on the page, where the tests look for it.
      const isFault = message.type() === "error" && !/status of 4(09|22|23)/.test(message.text());
      if (isFault) visit.faults.push(message.text());
    });
    visit.server = await serve(file);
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

  async hover(selector) {
    await this.page.locator(selector).first().hover();
    await settled(this.page);
  }

  async back() {
    await this.page.goBack();
    await settled(this.page);
  }

  async reload() {
    await this.page.reload();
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

  /** The named values on the page. */
  async facts() {
    const pairs = await this.page
      .locator(".facts > div")
      .evaluateAll((all) => all.map((pair) => [...pair.children].map((it) => it.textContent)));
    return Object.fromEntries(pairs);
  }

  get hash() {
    return new URL(this.page.url()).hash;
  }

  async close() {
    this.server.stop();
    await this.page.close();
  }
}
