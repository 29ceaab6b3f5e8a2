// What the explorer says of a file must be true.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { LAMELLA } from "./harness.js";
import { folder, made, prepare, visitOnce, visiting } from "./suite.js";

prepare(["even", "spellings", "orders", "labels", "large"]);

visiting("Bloom finds a value however it is spelled", made("spellings"), async (visit) => {
  await visit.go("data?row=777");
  const [, ...copied] = (await visit.rows("Data"))[0].slice(0, -1);
  const verdict = async (column, text) => {
    await visit.go(`bloom?column=${column}&value=${encodeURIComponent(text)}`);
    return (await visit.rows("ruled out"))[0][1];
  };
  for (const [column, text] of copied.entries()) {
    assert.equal(await verdict(column, text), "may be present", text);
  }
  const [digits] = copied;
  for (const text of [`0x${digits}`, `X'${digits}'`, digits.toUpperCase()]) {
    assert.equal(await verdict(0, text), "may be present", text);
    assert.equal((await visit.rows("What was hashed"))[0][1], digits);
  }
  assert.equal(await verdict(1, "''"), "may be present");
  assert.equal(await verdict(1, "'v777'"), "may be present");
  assert.deepEqual((await visit.rows("What was hashed"))[0].slice(0, 2), ['"v777"', "76373737"]);
  assert.equal(await verdict(1, "'v1777'"), "certainly absent");

  await visit.go("layout?group=0&column=0&page=0&entry=777");
  assert.deepEqual(await visit.texts(".entries button.lit"), [digits]);
  await visit.go(`filter?where=hash = 0x${digits}`);
  assert.equal((await visit.rows("Matching rows"))[0][0], "777");
});

/** Where each bar of the first table starts and ends, from 0 to 1. */
function barEnds(visit) {
  const bars = visit.page.locator("section:has(h2:has-text('by row group')) .bars i");
  return bars.evaluateAll((all) =>
    all.map(({ style }) => ["--from", "--to"].map((end) => Number(style.getPropertyValue(end)))),
  );
}

visiting("statistics share one axis, and say what is sorted", made("orders"), async (visit) => {
  const verdicts = () => visit.texts(".order .tag");
  await visit.go("statistics?column=0");
  assert.deepEqual(await verdicts(), ["not sorted", "sorted"]);
  assert.match((await visit.texts(".order"))[0], /earlier one is 16\./);

  await visit.go("statistics?column=1");
  assert.equal((await verdicts())[0], "sorted");
  assert.match((await visit.texts(".declared"))[0], /sorted by rising ascending, nulls last/);
  assert((await barEnds(visit)).at(-1)[1] < 0.5);
  await visit.press("]");
  assert((await barEnds(visit))[0][0] > 0.5);

  // By its bytes the emoji comes last, and in UTF-16 first.
  await visit.go("statistics?column=2");
  assert.equal((await verdicts())[0], "sorted");
  assert.deepEqual((await barEnds(visit))[0], [0, 0]);
  await visit.go("statistics?column=3");
  assert.deepEqual(await verdicts(), ["cannot tell", "cannot tell"]);
});

test("a file that is damaged while it is open is not called sound", async () => {
  const file = made("changing");
  copyFileSync(made("even"), file);
  await visitOnce(file, async (visit) => {
    await visit.go("verify");
    assert.deepEqual(await visit.texts(".notice h2"), ["Nothing is wrong"]);
    writeFileSync(file, readFileSync(made("damaged")));
    const saysChanged = async () =>
      assert.match((await visit.texts("main"))[0], /^[^.]*has changed since/);
    await visit.press("1", "0");
    await saysChanged();
    await visit.reload();
    await saysChanged();
  });
});

visiting("only the rows of a damaged page are unreadable", made("damaged"), async (visit) => {
  const ids = async () => (await visit.rows("Data")).map((row) => row[1]);
  await visit.go("data?row=998");
  assert.deepEqual((await ids()).slice(0, 3), ["1996", "1998", "unreadable"]);
  assert.equal((await visit.texts(".problem")).length, 1);
  await visit.go("data?row=1249");
  assert.deepEqual((await ids()).slice(0, 2), ["unreadable", "2500"]);
});

visiting("damage costs Filter and Compare only its own part", made("damaged"), async (visit) => {
  await visit.go("filter?where=label = 'row 1100'");
  assert.equal((await visit.facts())["Rows that match"], "1 of 4,000");
  assert.match((await visit.texts(".problem")).join(), /leave out a column.*"id"/);

  await visit.go("filter?where=id IN (2, 2002, 6002)");
  assert.equal((await visit.facts())["Rows that match"], "2 of the 3,000 that can be tested");
  assert.match((await visit.texts(".problem")).join(), /leave out row group 1/);
  assert.equal((await visit.rows("Matching rows")).length, 2);

  await visit.go("compare?column=1");
  assert((await visit.rows("Codecs")).length > 1);
  assert((await visit.rows("each encoding")).length > 1);
  assert.match((await visit.texts(".warning")).join(), /\bid\b/);
});

visiting("a jump past the last match shows the last matches", made("even"), async (visit) => {
  await visit.go("filter?where=id < 2000");
  await visit.enter("First of the matches shown", "5000");
  assert.equal((await visit.rows("Matching rows")).at(-1)[1], "1998");
  assert.match((await visit.texts(".pager"))[0], /to 999 of 1,000/);
});

visiting("a filter's report adds up", made("even"), async (visit) => {
  await visit.go("filter?where=id != 6");
  const [, share] = (await visit.facts())["Bytes read"].match(/([\d.]+)%/);
  assert(Number(share) <= 100, share);
  assert.equal((await visit.facts())["Rows that match"], "3,999 of 4,000");

  await visit.go("filter?where=id = NULL");
  assert.match((await visit.texts(".warning"))[0], /IS NULL/);
  assert.equal((await visit.facts())["Row groups skipped"], "4 of 4");
  for (const [, verdict] of await visit.rows("Row groups")) assert.match(verdict, /^skipped/);
});

visiting("a filter that is refused says what to type", made("labels"), async (visit) => {
  const advice = {
    "Body Mass > 5": '"Body Mass"',
    "id => 5": ">=",
    "5 < id < 10": "AND",
    "lower(city) = 'x'": "ILIKE",
  };
  for (const [filter, expected] of Object.entries(advice)) {
    await visit.go(`filter?where=${encodeURIComponent(filter)}`);
    const [message, ...others] = await visit.texts(".problem");
    assert(message.includes(expected), message);
    assert.deepEqual(others, []);
  }
});

visiting("a row number is read as it is meant, or refused", made("large"), async (visit) => {
  const firstRow = async () => (await visit.rows("Data"))[0][0];
  await visit.go("data");
  const meanings = { "1e5": "100,000", "12,500": "12,500", " 7 ": "7", "1 000": "1,000" };
  for (const [typed, row] of Object.entries(meanings)) {
    await visit.enter("First of the rows shown", typed);
    assert.equal(await firstRow(), row);
  }
  for (const typed of ["12.5", "-5", "1,5", "2.000", "ten", ""]) {
    await visit.enter("First of the rows shown", typed);
    assert.equal(await firstRow(), "1,000", typed);
    assert.match((await visit.texts(".refusal"))[0], /whole number/, typed);
  }
  await visit.click("button[aria-label='Last rows']");
  assert.equal((await visit.rows("Data")).at(-1)[0], "399,999");
});

visiting("labels are the file's own", made("labels"), async (visit) => {
  await visit.go("filter");
  await visit.click(".hint a");
  assert.equal((await visit.rows("Matching rows")).length, 1);
  await visit.go("layout?group=0&column=0&page=1");
  assert.deepEqual(await visit.texts(".entries .null"), ["v1.0 is null"]);

  await visit.go("compare?column=2");
  assert.match((await visit.texts("h2")).join("|"), /m\.key_value\.value with each/);

  // 1094795585 is stored as the letters AAAA.
  await visit.go("layout?group=0&column=3&page=1");
  const bounds = await visit.texts(".line:has(.name:text-is('min_value')) .text");
  assert.deepEqual(bounds, ["1094795585 (0x41414141)"]);
  await visit.go("footer?path=3.0.0");
  const names = await visit.texts(".line .subject");
  assert.deepEqual(names.slice(0, 4), ["s.v1.0", "m.key_value.key", "m.key_value.value", "id"]);

  await visit.go("layout?group=0&column=4&page=1");
  const lefts = await visit.page
    .locator(".record bdi")
    .evaluateAll((all) => all.slice(0, 2).map((it) => it.getBoundingClientRect().left));
  assert(lefts[0] < lefts[1], "the first element of a list stands to the left of the second");

  await visit.go("schema");
  const widths = await visit.page
    .locator("tbody a")
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().width));
  assert(Math.min(...widths) > 5, "a blank name can be seen and clicked");
  assert((await visit.texts("tbody a")).includes("\\u{200b}"));
});

visiting("Compare gives the whole file's size and its command", made("large"), async (visit) => {
  await visit.go("compare");
  const [command] = await visit.texts(".command code");
  const PATH = `${path.dirname(LAMELLA)}${path.delimiter}${process.env.PATH}`;
  execFileSync("sh", ["-c", command], { cwd: folder, env: { ...process.env, PATH } });

  const facts = await visit.facts();
  const bytes = (text) => parseFloat(text) * { kB: 1e3, MB: 1e6 }[text.match(/[kM]B/)[0]];
  const today = bytes(facts["The file today"]) / statSync(made("large")).size;
  const rewritten = bytes(facts["Rewritten, about"]) / statSync(made("large.new")).size;
  assert(Math.abs(today - 1) < 0.01, String(today));
  assert(Math.abs(rewritten - 1) < 0.1, String(rewritten));
});
