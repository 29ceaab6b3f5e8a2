// Inside a page: runs, keys, rows and bits lead to each other.

import assert from "node:assert/strict";
import { made, prepare, visiting } from "./suite.js";

prepare(["encodings"]);

const column = (number, page = 0) => `layout?group=0&column=${number}&page=${page}`;
const SPLIT = 0;
const DELTA_TEXT = 1;
const KEYS = 2;
const RUNS = 3;
const PLAIN = 4;

/** How many bytes are lit, how many the readout spells out, and how many of their bits are lit. */
async function lit(visit) {
  const count = (selector) => visit.page.locator(selector).count();
  return [await count(".codes .lit"), await count(".readout .byte"), await count(".bits .lit")];
}

visiting("all bytes and bits of a value are shown", made("encodings"), async (visit) => {
  await visit.go(column(SPLIT));
  await visit.hover(".entries button.values >> nth=3");
  assert.deepEqual(await lit(visit), [8, 8, 64]);
  await visit.click(".entries button.values >> nth=3");
  await visit.hover("h1");
  assert.deepEqual(await lit(visit), [8, 8, 64]);

  await visit.go(column(DELTA_TEXT));
  await visit.hover(".entries button.values >> nth=10");
  assert.equal((await visit.texts(".characters .lit")).slice(-7).join(""), "10-tail");
  const [onScreen, spelled] = await lit(visit);
  assert(onScreen > 7 && spelled === onScreen, "with the bytes that hold its lengths");

  // Of 5 bits each, the second key has 3 in one byte and 2 in the next.
  await visit.go(column(KEYS, 1));
  await visit.hover(".entries button.values >> nth=1");
  assert.deepEqual(await lit(visit), [2, 2, 5]);
});

visiting("pointing at a value brings its bytes on screen", made("encodings"), async (visit) => {
  await visit.go(column(PLAIN));
  const firstOffset = async () => (await visit.texts("[aria-label$=body] .offset"))[0];
  const before = await firstOffset();
  await visit.hover(".entries button.values >> nth=45");
  assert.deepEqual(await visit.texts(".codes .lit"), "2d 00 00 00 00 00 00 00".split(" "));
  await visit.hover("h1");
  assert.equal(await firstOffset(), before);
});

visiting("a run and its entries lead to each other", made("encodings"), async (visit) => {
  // After 10 nulls come 5,000 of one value and 990 of another.
  const run = ".line:has-text('entries 10–5,009')";
  await visit.go(column(RUNS, 1));
  await visit.click(`${run} >> nth=-1`);
  assert.equal(await visit.page.locator(".entries button.values.lit").count(), 40);
  await visit.click(".entries button.values");
  assert.equal(await visit.page.locator(`${run}.lit`).count(), 1);
  await visit.hover(".codes .lit");
  assert.match((await visit.texts(".caption"))[0], /^entry 10: a, and 4,999 more$/);

  await visit.enter("First of the entries shown", "5500");
  await visit.click(".line:has-text('entries 5,010–5,999')");
  assert.match(visit.hash, /entry=5010/);
  await visit.page.locator(".line.lit:has-text('entries 5,010–5,999')").waitFor();
});

visiting("at bit width 0 a run still has its entries", made("constant"), async (visit) => {
  await visit.go(column(0, 1));
  assert.deepEqual(await visit.texts(".line:has-text('bit width') .text"), ["0"]);
  await visit.click(".entries button.values >> nth=4");
  assert.match((await visit.texts(".caption"))[0], /takes no bits/);
  await visit.click(".line.lit:has-text('entries 0–49')");
  assert.equal(await visit.page.locator(".entries button.values.lit").count(), 50);
});

visiting("a key leads to the dictionary and back", made("encodings"), async (visit) => {
  await visit.go(column(KEYS, 1));
  await visit.click(".entries tbody a >> nth=7");
  await visit.page.locator(".entries button.chosen:has-text('key 7')").waitFor();
  await visit.click("tr:has(button.chosen) a");
  assert.deepEqual((await visit.rows("Key 7 has 300 uses"))[1], ["Page 1, entry 27", "27"]);
  await visit.click("tbody a:text('Page 1, entry 27')");
  await visit.page.locator(".entries button.chosen:has-text('key 7')").waitFor();
});

visiting("the pages of a list have row numbers with no index", made("lists"), async (visit) => {
  await visit.go("layout?group=1&column=0");
  const pages = await visit.rows("Pages");
  assert.deepEqual(
    pages.map((page) => page[6]),
    ["200–299", "300–399"],
  );
  await visit.go("layout?group=1&column=0&page=1");
  assert.equal((await visit.facts()).Rows, "300–399");
  assert.deepEqual((await visit.rows("Entries"))[2].slice(-2), ["301", "[301, 301]"]);
  await visit.click(".entries tbody a >> nth=1");
  assert.deepEqual((await visit.rows("Data"))[0].slice(0, 2), ["301", "[301,301]"]);
});
