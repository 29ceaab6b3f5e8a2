// One pass through every view in Firefox. Puppeteer drives it, since Playwright needs its own build.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE, SCREEN, onPath, serve, settled } from "./harness.js";
import { TABS, made, prepareFiles } from "./suite.js";

prepareFiles(["even"]);

test("every view works in Firefox", async (context) => {
  const server = await serve(made("even"));
  context.after(server.stop);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    defaultViewport: SCREEN,
    timeout: PATIENCE,
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));

  const texts = (selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));
  const hash = () => page.evaluate(() => location.hash);
  const click = (selector) => page.click(selector).then(() => settled(page));
  const press = (key) => page.keyboard.press(key).then(() => settled(page));

  await page.goto(server.address);
  await settled(page);
  for (const tab of TABS) {
    await click(`#tabs a[href^="#${tab}"]`);
    assert.deepEqual(await texts(".problem"), [], tab);
  }
  assert.deepEqual(await texts(".notice h2"), ["Nothing is wrong"]);

  await press("4");
  await page.type(".text-box input", "id = 2600");
  await press("Enter");
  assert.deepEqual(await texts(".matches td"), ["1,300", "2600", "row 1300", ""]);

  await press("Escape");
  await press("1");
  for (const title of ["Row group 1", "id", "Page 0"]) await click(`.stretch[title^="${title}"]`);
  await click(".entries button.values");
  assert.deepEqual(await texts(".codes .lit"), "d0 07 00 00 00 00 00 00".split(" "));
  const bottom = await page.$eval(".readout", (it) => it.getBoundingClientRect().bottom);
  assert(bottom <= SCREEN.height);
  await press("Escape");
  assert.equal(await hash(), "#layout?group=1&column=0");
  assert.deepEqual(faults, []);
});
