// Keeping one's place, on a screen of 1280 by 800.

import assert from "node:assert/strict";
import { made, prepare, visiting } from "./suite.js";

prepare(["even", "encodings", "many"]);

const scrolled = (visit) => visit.page.evaluate(() => Math.round(scrollY));

async function assertOnScreen(visit, selector) {
  const { y, height } = await visit.page.locator(selector).first().boundingBox();
  assert(y >= 0 && y + height <= 800, `${selector} is from ${y} to ${y + height}`);
}

visiting("a page's bytes and the line of bits are on screen", made("encodings"), async (visit) => {
  await visit.go("layout?group=0&column=0&page=0");
  for (const selector of [".crumbs", "[aria-label$=body]", ".readout", ".entries", ".tree"]) {
    await assertOnScreen(visit, selector);
  }
});

visiting("a filter's rows and its report are on screen", made("even"), async (visit) => {
  await visit.go("filter?where=id > 100");
  await assertOnScreen(visit, ".matches");
  await assertOnScreen(visit, "section:has(h2:text('Row groups')) tbody tr");
});

visiting("Back, Reload and Escape return to the same spot", made("many"), async (visit) => {
  const page = "tbody a:text-is('Page 145')";
  await visit.go("layout?group=0&column=0&from=100");
  await visit.page.locator(page).scrollIntoViewIfNeeded();
  const spot = await scrolled(visit);
  assert(spot > 500);
  const assertAtSpot = async () => {
    assert.equal(visit.hash, "#layout?group=0&column=0&from=100");
    assert.equal(await scrolled(visit), spot);
  };

  await visit.click(page);
  assert.equal(await scrolled(visit), 0);
  await visit.back();
  await assertAtSpot();
  await visit.reload();
  await assertAtSpot();
  await visit.click(page);
  await visit.press("Escape");
  await assertAtSpot();
  await visit.press("2", "1");
  await assertAtSpot();
});

visiting("Escape turns to a page that was reached directly", made("many"), async (visit) => {
  await visit.go("layout?group=0&column=0&page=234");
  await visit.press("Escape");
  assert((await visit.texts("tbody a")).includes("Page 234"));
});

visiting("the footer's lists stay where they are", made("many"), async (visit) => {
  const line = ".line:has(.subject bdi:text-is('c140'))";
  await visit.go("footer?path=1&from1=100");
  await visit.page.locator(line).scrollIntoViewIfNeeded();
  const { y } = await visit.page.locator(line).boundingBox();
  for (const step of ["opened", "closed", "reloaded"]) {
    await (step === "reloaded" ? visit.reload() : visit.click(line));
    assert.equal((await visit.page.locator(line).boundingBox()).y, y, step);
  }
});

visiting("Layout finds a column, and Escape leaves the box", made("many"), async (visit) => {
  for (const [hash, heading] of [
    ["layout", "Columns"],
    ["layout?group=0", "Column chunks"],
  ]) {
    await visit.go(hash);
    await visit.press("/");
    await visit.page.keyboard.type("C177");
    await visit.press("Enter", "Escape");
    assert.deepEqual(
      (await visit.rows(heading)).map(([name]) => name),
      ["c177"],
    );
    await visit.press("2");
    assert.equal(visit.hash, "#schema");
  }
  await visit.go("data");
  await visit.page.getByLabel("First of the rows shown").fill("77");
  await visit.press("Escape");
  assert.equal(visit.hash, "#data");
  assert.notEqual(await visit.page.evaluate(() => document.activeElement.tagName), "INPUT");
});
