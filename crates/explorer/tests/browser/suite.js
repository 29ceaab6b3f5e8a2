// What the files of tests share: a browser, a folder of Parquet files, and a tab for each test.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { ROOT, Visit, launch, makeFiles } from "./harness.js";

export const TABS = "layout schema data filter statistics bloom footer bytes compare verify".split(
  " ",
);

export const folder = mkdtempSync(path.join(tmpdir(), "lamella-explorer-"));
export const made = (name) => path.join(folder, `${name}.parquet`);
export const fixture = (name) => path.join(ROOT, "spec-tests/fixtures", `${name}.parquet`);

let browser;

/** Writes these sets of `make_files.py` before the first test. */
export function prepareFiles(sets) {
  before(() => makeFiles(folder, sets));
  after(() => rmSync(folder, { recursive: true }));
}

/** Also starts Chromium. */
export function prepare(sets) {
  prepareFiles(sets);
  before(async () => {
    browser = await launch();
  });
  after(() => browser?.close());
}

/**
 * Runs `body` with a tab open on `file`, which must end with no script error or policy breach.
 * `file` is a path, a list of arguments, or null for the penguins.
 */
export async function visitOnce(file, body) {
  const visit = await Visit.open(browser, file);
  try {
    await body(visit);
    assert.deepEqual(visit.faults, []);
  } finally {
    await visit.close();
  }
}

export function visiting(name, file, body) {
  test(name, () => visitOnce(file, body));
}
