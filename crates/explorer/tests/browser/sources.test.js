// Files from a web server, encrypted files, and the newer types.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { LAMELLA } from "./harness.js";
import { TABS, folder, made, prepare, visitOnce } from "./suite.js";

prepare(["even", "newer_types"]);

/** Serves `served.bytes` by ranges on 127.0.0.1, under the entity tag `served.tag`. */
async function webServer(served) {
  const server = createServer((request, response) => {
    const { bytes, tag } = served;
    const [, from, to] = request.headers.range?.match(/bytes=(\d*)-(\d*)/) ?? [];
    const start = from === "" ? Math.max(bytes.length - Number(to), 0) : Number(from ?? 0);
    const end = from && to ? Math.min(Number(to) + 1, bytes.length) : bytes.length;
    const isRange = from !== undefined;
    response.writeHead(isRange ? 206 : 200, {
      ETag: `"${tag}"`,
      "Last-Modified": new Date(Date.UTC(2024, 0, tag)).toUTCString(),
      "Accept-Ranges": "bytes",
      "Content-Length": end - start,
      ...(isRange && { "Content-Range": `bytes ${start}-${end - 1}/${bytes.length}` }),
    });
    response.end(bytes.subarray(start, end));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

async function assertNoProblems(visit, hashes) {
  for (const hash of hashes) {
    await visit.go(hash);
    assert.deepEqual(await visit.texts(".problem"), [], hash);
  }
}

test("a file on a web server opens in every view, until it changes", async (context) => {
  const served = { bytes: readFileSync(made("even")), tag: 1 };
  const server = await webServer(served);
  context.after(() => server.close().closeAllConnections());
  await visitOnce(`http://127.0.0.1:${server.address().port}/even.parquet`, async (visit) => {
    await assertNoProblems(visit, [...TABS, "layout?group=1&column=0&page=0"]);
    assert.equal((await visit.texts(".entries button.values"))[0], "2000");
    await visit.go("filter?where=id = 2600");
    assert.equal((await visit.rows("Matching rows"))[0][2], "row 1300");
    await visit.go("verify");
    assert.deepEqual(await visit.texts(".notice h2"), ["Nothing is wrong"]);

    Object.assign(served, { bytes: readFileSync(made("damaged")), tag: 2 });
    await visit.reload();
    assert.match((await visit.texts("main"))[0], /changed|checksum/);
  });
});

const KEYS = { main: "00".repeat(16), secret: "11".repeat(16) };

function keyFile(name, content) {
  const file = path.join(folder, `${name}.json`);
  writeFileSync(file, JSON.stringify(content));
  return file;
}

/** The even numbers, with `id` under a key of its own. */
function encrypted(name, settings) {
  const keys = keyFile(name, {
    keys: KEYS,
    footer: "main",
    columns: { id: "secret", label: null },
    ...settings,
  });
  const layout = ["--row-group-rows", "1000", "--bloom-filter", "id"];
  execFileSync(LAMELLA, ["rewrite", made("even"), made(name), "--encrypt", keys, ...layout]);
  return made(name);
}

test("a file with wrapped keys opens with its master keys, and asks for them", async () => {
  const file = encrypted("wrapped", { wrap_keys: true });
  const refusal = spawnSync(LAMELLA, ["explore", "--no-open", file], { timeout: 60_000 });
  assert.equal(refusal.status, 1);
  assert.match(String(refusal.stderr), /--key-file/);

  await visitOnce([file, "--key-file", keyFile("masters", { keys: KEYS })], async (visit) => {
    await assertNoProblems(visit, [...TABS, "layout?group=1&column=0&page=0"]);
    assert.equal((await visit.texts(".entries button.values"))[0], "2000");
    await visit.go("bloom?column=0&value=2600");
    assert.equal((await visit.rows("ruled out"))[1][1], "may be present");
    await visit.go("verify");
    assert.deepEqual(await visit.texts(".notice h2"), ["Nothing is wrong"]);
  });
});

for (const footer of ["encrypted", "plaintext"]) {
  test(`a column without its key says so everywhere: ${footer} footer`, async () => {
    const file = encrypted(footer, { plaintext_footer: footer === "plaintext" });
    const mainKey = ["--key-file", keyFile("main", { keys: { main: KEYS.main } })];
    await visitOnce(footer === "plaintext" ? file : [file, ...mainKey], async (visit) => {
      await assertNoProblems(visit, TABS);
      const views = ["bloom", "statistics", "compare", "layout?group=0&column=0"];
      for (const hash of [...views, "layout?group=0&column=0&page=0", "filter?where=id = 2"]) {
        await visit.go(hash);
        assert.deepEqual(await visit.texts(".notice h2"), ["Needs its key"], hash);
      }
      const tables = { layout: "Columns", "layout?group=0": "Column chunks", data: "Data" };
      for (const [hash, heading] of Object.entries(tables)) {
        await visit.go(hash);
        const [first] = await visit.rows(heading);
        assert(first.includes("needs its key") && !first.slice(1).includes("0"), String(first));
      }
      await visit.go("verify");
      assert.deepEqual(await visit.texts("h2"), ["0 errors, 0 quirks, 1 column not checked"]);
      await visit.go("filter?where=label = 'row 7'");
      assert.equal((await visit.facts())["Rows that match"], "1 of 4,000");
      await visit.go("compare?column=1");
      assert((await visit.rows("each encoding")).length > 1);
    });
  });
}

test("Variant and geometry columns are shown as cat prints them", async () => {
  const input = readFileSync(path.join(folder, "newer_types.arrows"));
  execFileSync(LAMELLA, ["rewrite", "-", made("newer")], { input });
  await visitOnce(made("newer"), async (visit) => {
    await assertNoProblems(visit, [...TABS, "statistics?column=2", "compare?column=2"]);
    await visit.go("schema");
    assert.match((await visit.texts("tbody"))[0], /VARIANT.*GEOMETRY/);
    await visit.go("data");
    assert.deepEqual(await visit.rows("Data"), [
      ["0", '{"a":true}', "POINT (30 10)", ""],
      ["1", "7", "null", ""],
    ]);
    await visit.go("layout?group=0&column=2");
    await visit.click("tbody tr:last-child a");
    assert.deepEqual(await visit.texts(".entries button.values"), ["POINT (30 10)"]);
  });
});

test("the file that a browser is started on leads to the page", async (context) => {
  const temporary = mkdtempSync(path.join(folder, "temporary-"));
  const env = { ...process.env, TMPDIR: temporary, BROWSER: "true" };
  const server = spawn(LAMELLA, ["explore", made("even")], { env });
  context.after(() => server.kill());
  // The first message comes once the browser has been started.
  await once(server.stderr, "data");
  const [redirect] = readdirSync(temporary);
  await visitOnce(null, async (visit) => {
    await visit.page.goto(pathToFileURL(path.join(temporary, redirect)).href, {
      waitUntil: "commit",
    });
    await visit.page.locator("h1:text-is('even.parquet')").waitFor();
    assert.deepEqual(readdirSync(temporary), []);
  });
});
