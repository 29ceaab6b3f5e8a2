// What a filter skips and by what means, and the rows that it keeps.

/** @import { Explanation, GroupReport, Step } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file } from "../api.js";
import { h, link } from "../dom.js";
import { count, percent, size } from "../format.js";
import { facts, failure, hint, later, section, tag, textBox, value } from "../parts/blocks.js";
import { bars } from "../parts/charts.js";
import { pageTable } from "../parts/pages.js";
import { rowTable } from "../parts/rows.js";
import { fileMap } from "../parts/strip.js";
import { Paging, table } from "../parts/table.js";
import { address } from "../place.js";

const SMALL = 1 << 18;

/** @param {Place} place */
export async function filter(place) {
  const text = place.text("where");
  const sample = await example();
  const field = { label: "Filter", text, example: sample, button: "Apply" };
  const box = textBox(field, (where) => address("filter", { where: where.trim() }));
  if (!text) {
    const trial = link(address("filter", { where: sample }), value(sample));
    return [
      box,
      hint("Write a condition as in SQL's WHERE, to see what is skipped and why. Try ", trial),
    ];
  }
  // A filter that cannot be run fails in both, and is reported once.
  const rows = rowTable("Matching rows", place, text);
  rows.catch(() => {});
  const report = ask("explain", { filter: text }).then((it) => explained(place, it));
  const matches = rows.catch((error) =>
    report.then(
      () => failure(error),
      () => null,
    ),
  );
  return [box, later(report, "Running the filter…"), later(matches, "Finding rows…")];
}

/** A filter that suits this file. */
async function example() {
  const [first] = (await ask("leaves", { count: 1 })).items;
  if (!first) return "";
  const path = first.max_repetition > 0 ? first.path.split(".")[0] : first.path;
  const name = /^[a-z_][\w.]*$/i.test(path) ? path : `"${path.replaceAll('"', '""')}"`;
  const min = (await ask("columns", { count: 1 })).items[0].statistics.min?.text;
  const isPlain = min !== undefined && first.max_repetition === 0 && !/^0x|…$/.test(min);
  if (!isPlain) return `${name} IS NOT NULL`;
  const isNumber = first.logical_type !== "STRING" && /^-?[\d.]+$|^true$|^false$/.test(min);
  return `${name} = ${isNumber ? min : `'${min.replaceAll("'", "''")}'`}`;
}

/** The pruner that left none of a row group's rows. @param {GroupReport} report */
function skippedBy({ rows, steps }) {
  const skipped = steps.reduce((sum, step) => sum + step.rows_skipped, 0);
  return skipped >= rows ? steps.findLast((step) => step.rows_skipped > 0)?.pruner : undefined;
}

/** @param {Place} place @param {Explanation} explanation */
async function explained(place, { rows_returned, bytes_read, pages_decoded, row_groups, columns }) {
  const kept = row_groups.filter((it) => !skippedBy(it));
  const chosen = row_groups.find((it) => it.row_group === place.number("group")) ?? kept[0];
  const paging = new Paging(place, "from", 10, chosen ? row_groups.indexOf(chosen) : 0);
  const groups = table(
    paging.slice(row_groups),
    [
      [
        "Row group",
        (it) =>
          link(
            place.with({ group: it.row_group, pages: null }),
            `Row group ${count(it.row_group)}`,
          ),
      ],
      ["Verdict", verdict],
      ["Rows left to test", (it) => bars(skippedBy(it) ? [] : it.rows_left, it.rows), "grow"],
      ["Matches", (it) => count(it.rows_matched), "number"],
      ["What each source said", (it) => it.steps.map(said), "steps"],
    ],
    (it) => it === chosen && "chosen",
  );
  const map = fileMap({
    isSkipped: ({ start, end }) => !kept.some((it) => start <= it.row_group && it.row_group < end),
  });
  const totals = facts({
    "Rows that match": [count(rows_returned), h("small", {}, ` of ${count(file.overview?.rows)}`)],
    "Row groups skipped": [
      count(row_groups.length - kept.length),
      h("small", {}, ` of ${count(row_groups.length)}`),
    ],
    "Bytes read": [
      size(bytes_read),
      h("small", {}, ` ${percent(bytes_read, file.size)} of the file`),
    ],
    "Pages decoded": count(pages_decoded),
  });
  totals.classList.add("large");
  return [
    totals,
    file.size < SMALL &&
      hint("Opening a file reads its last 64 KiB at once, which is much of a file this small."),
    await map,
    section("Row groups", paging.controls("row groups", row_groups.length), groups),
    chosen && columns.length > 0 && (await pagesOf(place, chosen, columns).catch(failure)),
  ];
}

/** @param {GroupReport} report */
function verdict(report) {
  const [pruner, partly] = [skippedBy(report), report.steps.find((it) => it.rows_skipped > 0)];
  if (pruner) return tag(`skipped by ${pruner}`, "good");
  return partly
    ? tag(`${percent(partly.rows_skipped, report.rows)} skipped by ${partly.pruner}`, "good")
    : tag("read");
}

/** @param {Step} step */
function said({ pruner, findings }) {
  return findings.map(([column, outcome]) =>
    h("div", {}, h("span", "muted", `${pruner} of `, value(column), ": "), outcome),
  );
}

/** @param {Place} place @param {GroupReport} report @param {Explanation["columns"]} columns Those tested. */
function pagesOf(place, report, columns) {
  const { column } = columns.find((it) => it.column === place.number("column")) ?? columns[0];
  const names = columns.map((it, at) => {
    const href = place.with({ column: it.column, pages: null });
    return [at > 0 && " · ", it.column === column ? value(it.path) : link(href, value(it.path))];
  });
  const title = [`Pages in row group ${count(report.row_group)}: `, names];
  const rowsLeft = skippedBy(report) ? [] : report.rows_left;
  return pageTable(
    title,
    { group: report.row_group, column: column ?? 0 },
    new Paging(place, "pages", 12),
    {
      rowsLeft,
    },
  );
}
