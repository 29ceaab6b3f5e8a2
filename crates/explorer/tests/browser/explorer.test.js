// Each view, from the map of the file down to a byte.

import assert from "node:assert/strict";
import { TABS, fixture, made, prepare, visiting } from "./suite.js";

prepare(["small", "even", "huge_lists"]);

const litBytes = async (visit) => (await visit.texts(".codes .lit")).join(" ");

visiting(
  "the map leads to a value's bytes, and the address keeps the place",
  null,
  async (visit) => {
    await visit.go("");
    assert.deepEqual(await visit.texts("#summary"), [
      "3,000 B · 344 rows · 2 columns · 2 row groups",
    ]);
    const widths = await visit.page
      .locator(".stretch.pages")
      .evaluateAll((all) => all.map((it) => it.offsetWidth / it.parentElement.offsetWidth));
    const stored = (await visit.rows("Row groups")).map((row) => parseInt(row[4]) / 3000);
    assert.equal(widths.length, 2);
    widths.forEach((width, at) => assert(Math.abs(width - stored[at]) < 0.005, "to scale"));

    await visit.click(".stretch[title^='Row group 0']");
    await visit.click(".stretch[title^=flipper]");
    await visit.click(".stretch[title^='Page 0']");
    await visit.click(".entries button.values");
    assert.equal(visit.hash, "#layout?group=0&column=1&page=0&entry=0");
    assert.equal(await litBytes(visit), "00 00 2c 43", "172 as a float");

    await visit.page.mouse.move(0, 0);
    await visit.page.reload();
    await visit.page.locator(".codes .lit").first().waitFor();
    assert.equal(await litBytes(visit), "00 00 2c 43");
    await visit.click(".line:has-text('num_values')");
    assert.match(await litBytes(visit), /^15 80 01/, "field 1, an i32, 64");
    await visit.page.goBack();
    await visit.page.locator("h2:text('Pages')").waitFor();
  },
);

visiting("the keyboard alone reaches a byte", null, async (visit) => {
  await visit.go("");
  await visit.press("2");
  assert.equal(visit.hash, "#schema");
  await visit.press("1");
  await visit.page.locator(".crumbs a").focus();
  await visit.press(
    "Tab",
    "ArrowRight",
    "ArrowRight",
    "Enter",
    "Tab",
    "ArrowRight",
    "Enter",
    "Tab",
    "Enter",
  );
  assert.equal(visit.hash, "#layout?group=1&column=1&page=0");
  await visit.page.getByLabel("Bytes of the body").focus();
  await visit.press("End", "Enter");
  assert.match((await visit.texts(".readout"))[0], /entry 63: /);
  await visit.press("Escape");
  assert.equal(visit.hash, "#layout?group=1&column=1");
});

const ENCODINGS = {
  "plain.pyarrow.v1": ["PLAIN"],
  "dictionary.pyarrow.v2": ["RLE_DICTIONARY", "RLE"],
  "delta.pyarrow.v1": ["DELTA_BINARY_PACKED", "DELTA_BYTE_ARRAY"],
  "delta-length.pyarrow.v2": ["DELTA_LENGTH_BYTE_ARRAY"],
  "byte-stream-split.pyarrow.v1": ["BYTE_STREAM_SPLIT"],
};
for (const [name, encodings] of Object.entries(ENCODINGS)) {
  visiting(`values and bytes light each other up: ${encodings}`, fixture(name), async (visit) => {
    for (const encoding of encodings) {
      await visit.go("layout?group=0");
      await visit.click(`tr:has(td:text-matches("${encoding === "RLE" ? "^RLE$" : encoding}")) a`);
      await visit.click(`tr:has(td:text-is("${encoding}")) a`);
      const value = visit.page.locator(".entries button.values").nth(5);
      await value.click();
      const at = await visit.page.locator(".codes .lit").first().getAttribute("data-at");
      await visit.click(".tree .line");
      await visit.click(".tree .line.values");
      assert.doesNotMatch(await value.getAttribute("class"), /lit/);
      await value.click();
      await visit.click(`.codes .values[data-at="${at}"]`);
      assert.match(await value.getAttribute("class"), /lit/, encoding);
      assert((await visit.texts(".tree .line.lit .name")).includes("values"));
    }
  });
}

visiting("a byte leads to an entry that was not on screen", made("even"), async (visit) => {
  await visit.go("layout?group=0&column=0&page=0");
  await visit.page.getByLabel("Bytes of the body").focus();
  await visit.press("End", "Enter");
  await visit.page.locator(".entries button.lit:has-text('498')").waitFor();
});

visiting("levels stand beside the records that they rebuild", made("nested"), async (visit) => {
  await visit.go("schema");
  assert.deepEqual((await visit.rows("Schema"))[3], [
    "name",
    "optional",
    "BYTE_ARRAY",
    "STRING",
    "4",
    "1",
    "0",
  ]);
  await visit.go("layout?group=0&column=0&page=1");
  assert.deepEqual(await visit.rows("Entries"), [
    ["0", "0", "4", "0", "Ada", "0", '[{name: "Ada"}, {name: null}]'],
    ["1", "1", "3", "", "name is null"],
    ["2", "0", "1", "", "list is empty", "1", "[]"],
    ["3", "0", "0", "", "birds is null", "2", "null"],
    ["4", "0", "2", "", "element is null", "3", "[null]"],
  ]);
});

visiting("a filter shows what it skips, and by what", made("even"), async (visit) => {
  await visit.go("filter");
  await visit.enter("Filter", "id = 2600");
  const verdicts = async (heading) => (await visit.rows(heading)).map((row) => row[1]);
  const skipped = "skipped by statistics";
  assert.deepEqual(await verdicts("Row groups"), [
    skipped,
    "75.0% skipped by page index",
    skipped,
    skipped,
  ]);
  assert.deepEqual(await verdicts("Pages in row group 1"), [
    "skipped",
    "kept",
    "skipped",
    "skipped",
  ]);
  assert.deepEqual(await visit.rows("Matching rows"), [["1,300", "2600", "row 1300", ""]]);
  assert.equal(await visit.page.locator(".stretch.skipped").count(), 3);

  await visit.enter("Filter", "id = 2601");
  assert.equal((await verdicts("Row groups"))[1], "skipped by Bloom filter");
  await visit.enter("Filter", "idd = 1");
  assert.match((await visit.texts(".problem")).join("|"), /^[^|]*idd[^|]*$/);

  await visit.go("bloom?column=0&value=2600");
  assert.deepEqual((await verdicts("ruled out")).slice(0, 2), [
    "certainly absent",
    "may be present",
  ]);
  await visit.go("statistics?column=0&group=3");
  assert.deepEqual((await visit.rows("by row group"))[1].slice(2, 5), ["2000", "", "3998"]);
  assert.deepEqual((await visit.rows("By page"))[3].slice(4, 7), ["7500", "", "7998"]);
});

visiting(
  "an offset in the footer leads to its page, and a byte to its field",
  null,
  async (visit) => {
    await visit.go("footer");
    for (const [depth, name] of ["row_groups", "[1]", "columns", "[0]", "meta_data"].entries()) {
      await visit.click(`.line[style="--depth: ${depth};"]:has(.name:text-is("${name}"))`);
    }
    await visit.click(".field:has-text('dictionary_page_offset') .follow");
    await visit.click(".facts a:text('Page 0')");
    assert.equal(visit.hash, "#layout?group=1&column=0&page=0");

    await visit.go("footer");
    await visit.click(".characters span:text-is('p')");
    await visit.page.locator(".line.lit .text:has-text('species')").waitFor();
  },
);

visiting("compare charts each codec and encoding", null, async (visit) => {
  await visit.go("compare?column=1");
  const sizes = Object.fromEntries(
    (await visit.rows("Codecs")).map((row) => [row[0].split(" ")[0], row[1]]),
  );
  assert.match(sizes.none, /^[\d,]+ B$/);
  assert((await visit.rows("each encoding")).some((row) => row[0] === "BYTE_STREAM_SPLIT"));
});

visiting("64-bit values keep every digit", made("extremes"), async (visit) => {
  const signed = ["-9223372036854775808", "9007199254740993", "9223372036854775807"];
  await visit.go("data");
  const rows = await visit.rows("Data");
  assert.deepEqual(
    rows.map((row) => row[1]),
    signed,
  );
  assert.equal(rows[2][2], "18446744073709551615");
  await visit.go("layout?group=0&column=0&page=0");
  assert.deepEqual(await visit.texts(".entries button.values"), signed);
  await visit.go("filter?where=signed = 9007199254740992");
  assert.deepEqual(await visit.rows("Matching rows"), []);
  await visit.go("statistics?column=1");
  assert.deepEqual((await visit.rows("by row group"))[0].slice(2, 5), [
    "18446744073709551613",
    "",
    "18446744073709551615",
  ]);
});

visiting("markup in names and values stays text", made("<img src=x>"), async (visit) => {
  const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
  const pages = ["layout?group=0", "layout?group=0&column=0", "layout?group=0&column=1&page=1"];
  const typed = encodeURIComponent(markup);
  const others = [
    "footer?path=1.1",
    `bloom?value=${typed}`,
    `filter?where="${typed.replaceAll("%22", '""')}" IS NOT NULL`,
    `bytes?at=${typed}`,
  ];
  for (const hash of [...TABS, ...pages, ...others]) {
    await visit.go(hash);
    assert.equal(await visit.page.locator("main :is(img, script), h1 *").count(), 0, hash);
    const isNamed = !["footer", "verify"].includes(hash);
    if (isNamed) assert((await visit.texts("main"))[0].includes("<img src=x"), hash);
  }
  await visit.go("data");
  assert.deepEqual(
    (await visit.rows("Data")).map((row) => row[1]),
    [markup, "a\\u{202e}b"],
  );
  await visit.go("filter");
  await visit.click(".hint a");
  assert.equal((await visit.rows("Matching rows"))[0][1], markup);
  assert.equal(await visit.page.evaluate(() => window.ran), undefined);
});

visiting("damage is marked on the map, and hides nothing else", made("damaged"), async (visit) => {
  await visit.go("verify");
  assert.equal((await visit.rows("error"))[0][0], "Row group 1 › id › page 0");
  await visit.click(".mark.error");
  assert.equal(visit.hash, "#layout?group=1&column=0&page=0");
  assert.match((await visit.texts(".problem"))[0], /checksum|CRC/i);
  await visit.go("data?row=1000");
  assert.deepEqual((await visit.rows("Data"))[0], ["1,000", "unreadable", "row 1000", ""]);
});

visiting("a file that is cut off shows its pages and bytes", made("cut"), async (visit) => {
  await visit.go("");
  assert.match((await visit.texts(".problem"))[0], /cut off/);
  assert((await visit.rows("Pages that can be found")).length >= 8);
  await visit.click("tbody a");
  assert.match((await visit.texts(".characters"))[0], /^PAR1/);
});

visiting("a file with no rows opens in every view", fixture("no-rows.pyarrow"), async (visit) => {
  for (const tab of TABS) await visit.go(tab);
  await visit.go("data");
  assert.deepEqual(await visit.texts(".hint"), ["There are no rows."]);
});

const elements = (visit) => visit.page.locator("main *").count();

visiting("10,000 columns come a screen at a time", made("wide"), async (visit) => {
  for (const hash of [
    "layout",
    "layout?group=0",
    "schema",
    "data",
    "statistics",
    "footer?path=1",
  ]) {
    await visit.go(hash);
    assert((await elements(visit)) < 3000, hash);
  }
  await visit.go("schema");
  await visit.enter("Find a column", "C9999");
  await visit.click("tbody a");
  assert.equal(visit.hash, "#layout?group=0&column=9999");
  await visit.go("data");
  await visit.enter("First of the columns shown", "9,999");
  assert.deepEqual(await visit.rows("Data"), [["0", "9999", ""]]);
});

visiting("200,000 pages come a screen at a time", made("pages"), async (visit) => {
  await visit.go("layout?group=0&column=0");
  assert((await elements(visit)) < 3000);
  await visit.enter("First of the pages shown", "199999");
  await visit.click("tbody a");
  assert.deepEqual(await visit.texts(".entries button.values"), ["199999"]);
  await visit.go("bytes");
  await visit.page.getByLabel("Bytes of the file").focus();
  await visit.press("End");
  assert.match((await visit.texts(".characters")).join(""), /PAR1$/);
});
