// What a filter skips and by what means, and the rows that it keeps.

/** @import { FilterReport, Obstacle, RowGroupOutcome, Step } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file } from "../api.js";
import { h, link } from "../dom.js";
import { contains, count, percent, plural, size } from "../format.js";
import { facts, failure, hint, later, problem, section } from "../parts/blocks.js";
import { tag, textBox, value } from "../parts/blocks.js";
import { bars } from "../parts/charts.js";
import { pageTable } from "../parts/pages.js";
import { rowTable } from "../parts/rows.js";
import { fileMap } from "../parts/strip.js";
import { Paging, table } from "../parts/table.js";
import { address } from "../place.js";

/** Below this size, reading the footer takes in much of a file. */
const SMALL_FILE = 1 << 18;

/** @param {Place} place */
export async function filter(place) {
  const text = place.text("where");
  const example = (await ask("example-filter")) ?? "";
  const field = { label: "Filter", text, example, button: "Apply" };
  const box = textBox(field, (where) => address("filter", { where: where.trim() }));
  if (!text) {
    const trial = example && [" Try ", link(address("filter", { where: example }), value(example))];
    return [
      box,
      hint("Write a condition as in SQL's WHERE, to see what is skipped and why.", trial),
    ];
  }
  const report = ask("explain", { filter: text });
  // A filter that cannot be run fails in every part, and is reported in the first alone.
  const reportIfAny = report.catch(() => null);
  const matches = rowTable("Matching rows", place, text).catch(
    async (error) => (await reportIfAny) && failure(error),
  );
  return [
    box,
    later(report.then(summary), "Running the filter…"),
    later(matches, "Finding rows…"),
    later(reportIfAny.then((it) => it && details(place, it))),
  ];
}

/** @param {FilterReport} report */
async function summary(report) {
  const { rows_returned, bytes_read, pages_decoded, row_groups } = report;
  const skipped = new Set(row_groups.filter(isSkipped).map((it) => it.row_group));
  /** @param {string} amount @param {string} note */
  const figure = (amount, note) => [amount, h("small", {}, ` ${note}`)];
  const rows = row_groups.reduce((sum, group) => sum + group.rows, 0);
  const isWhole = report.obstacles.every((it) => it.row_group === null);
  const totals = facts({
    "Rows that match": figure(
      count(rows_returned),
      isWhole ? `of ${count(file.overview?.rows)}` : `of the ${count(rows)} that can be tested`,
    ),
    "Row groups skipped": figure(count(skipped.size), `of ${count(file.overview?.row_groups)}`),
    "Bytes read": figure(size(bytes_read), `${percent(bytes_read, file.size)} of the file`),
    "Pages decoded": count(pages_decoded),
  });
  totals.classList.add("large");
  const kept = row_groups.filter((it) => !skipped.has(it.row_group));
  const map = fileMap({
    isSkipped: (groups) =>
      skipped.has(groups.start) && !kept.some((it) => contains(groups, it.row_group)),
  });
  return [report.hint && h("p", "warning", report.hint), totals, await map];
}

/** @param {Place} place @param {FilterReport} report */
async function details(place, report) {
  const { row_groups, columns, columns_without_keys, obstacles } = report;
  const asked = row_groups.find((it) => it.row_group === place.number("group"));
  const chosen = asked ?? row_groups.find((it) => !isSkipped(it));
  const paging = new Paging(place, "from", 10, chosen ? row_groups.indexOf(chosen) : 0);
  const groupLink = (/** @type {RowGroupOutcome} */ { row_group }) =>
    link(place.with({ group: row_group, pages: null }), `Row group ${count(row_group)}`);
  const groups = table(
    paging.slice(row_groups),
    [
      ["Row group", groupLink],
      ["Verdict", verdict],
      ["Rows not skipped", (it) => bars(rowsLeft(it), it.rows), "grow"],
      ["Matches", (it) => count(it.rows_matched), "number"],
      ["What each source said", (it) => it.steps.map(said), "steps"],
    ],
    (it) => it === chosen && "chosen",
  );
  const withoutKeys = `The figures leave out ${plural(columns_without_keys, "column")} with no key.`;
  const tail = "Opening a file reads its last 64 KiB at once, which is much of a file this small.";
  return [
    section(
      "Row groups",
      paging.controls("row groups", row_groups.length),
      obstacles.map(leftOut),
      groups,
      columns_without_keys > 0 && hint(withoutKeys),
      file.size < SMALL_FILE && hint(tail),
    ),
    chosen && columns.length > 0 && (await pagesOf(place, chosen, columns).catch(failure)),
  ];
}

/** @param {Obstacle} obstacle */
function leftOut({ row_group, message }) {
  const what = row_group === null ? "a column" : `row group ${count(row_group)}`;
  return problem(`The figures leave out ${what} that cannot be read: ${message}`);
}

/** The pruner that left none of a row group's rows. @param {RowGroupOutcome} outcome */
function skippedBy({ rows, steps }) {
  const skipped = steps.reduce((sum, step) => sum + step.rows_skipped, 0);
  return skipped >= rows ? steps.findLast((step) => step.rows_skipped > 0)?.pruner : undefined;
}

/** @param {RowGroupOutcome} outcome */
function rowsLeft(outcome) {
  return skippedBy(outcome) ? [] : outcome.rows_left;
}

/** @param {RowGroupOutcome} outcome */
function isSkipped(outcome) {
  return rowsLeft(outcome).length === 0;
}

/** @param {RowGroupOutcome} outcome */
function verdict(outcome) {
  const pruner = skippedBy(outcome);
  if (pruner) return tag(`skipped by ${pruner}`, "good");
  if (isSkipped(outcome)) return tag("skipped: no row can match", "good");
  const partly = outcome.steps.find((it) => it.rows_skipped > 0);
  if (!partly) return tag("read");
  return tag(`${percent(partly.rows_skipped, outcome.rows)} skipped by ${partly.pruner}`, "good");
}

/** @param {Step} step */
function said({ pruner, findings }) {
  return findings.map(([column, outcome]) =>
    h("div", {}, h("span", "muted", `${pruner} of `, value(column), ": "), outcome),
  );
}

/** @param {Place} place @param {RowGroupOutcome} outcome @param {FilterReport["columns"]} columns Those tested. */
function pagesOf(place, outcome, columns) {
  const { column } = columns.find((it) => it.column === place.number("column")) ?? columns[0];
  const names = columns.map((it, at) => {
    const href = place.with({ column: it.column, pages: null });
    return [at > 0 && " · ", it.column === column ? value(it.path) : link(href, value(it.path))];
  });
  const title = [`Pages in row group ${count(outcome.row_group)}: `, names];
  const chunk = { group: outcome.row_group, column: column ?? 0 };
  return pageTable(title, chunk, new Paging(place, "pages", 12), { rowsLeft: rowsLeft(outcome) });
}
