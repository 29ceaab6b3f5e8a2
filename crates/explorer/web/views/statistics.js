// A column's bounds in each row group, and in each page of one of them.

/** @import { ChunkSlot } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file, needsKey } from "../api.js";
import { h, link } from "../dom.js";
import { count } from "../format.js";
import { failure, hint, keyNotice, problem, section, value } from "../parts/blocks.js";
import { boundsHeadings, sortKeys, sortedness } from "../parts/charts.js";
import { pageTable } from "../parts/pages.js";
import { columnName, withPicker } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";

/** @param {Place} place */
export function statistics(place) {
  const column = place.number("column") ?? 0;
  return withPicker(place, column, charts(place, column).catch(failure));
}

/** @param {Place} place @param {number} column */
async function charts(place, column) {
  if (needsKey(column)) return keyNotice();
  if (file.overview?.row_groups === 0) return hint("The file has no row groups.");
  const group = place.number("group") ?? 0;
  const title = `By page, in row group ${count(group)}`;
  const pages = new Paging(place, "pages", 50);
  return Promise.all([
    byRowGroup(place, column, group),
    pageTable(title, { group, column }, pages, { order: true }).catch(failure),
  ]);
}

/** @param {Place} place @param {number} column @param {number} group The chosen one. */
async function byRowGroup(place, column, group) {
  const paging = new Paging(place, "from", 16, group);
  const [name, { total, items }, chart, declared] = await Promise.all([
    columnName(column),
    ask("chunks", { column, ...paging.range }),
    ask("chart", { column, ...paging.range }),
    declaredOrder(group).catch(failure),
  ]);
  const groupLink = (/** @type {ChunkSlot} */ { row_group }) =>
    link(place.with({ group: row_group, pages: null }), `Row group ${count(row_group)}`);
  const content = table(
    items,
    [
      ["Row group", groupLink],
      ["Entries", (it) => count(it.chunk?.entries), "number"],
      ...boundsHeadings(items, (it) => it.chunk?.statistics, chart.bars),
    ],
    (it) => it.row_group === group && "chosen",
  );
  return section(
    [value(name), h("span", "muted", " by row group")],
    paging.controls("row groups", total),
    items.map((it) => it.problem && problem(`Row group ${it.row_group}: ${it.problem}`)),
    sortedness(chart.order, "row group"),
    declared,
    content,
    hint(
      "A filter skips what lies outside a bar, so the less they overlap the better. ",
      "All row groups share one axis, and text is placed by the order of its bytes.",
    ),
  );
}

/** @param {number} group */
async function declaredOrder(group) {
  const keys = await ask("declared-order", { group });
  const claim = keys.length
    ? [`The writer declares row group ${count(group)} sorted by `, sortKeys(keys), "."]
    : `The writer declares no order for row group ${count(group)}.`;
  return h("p", "order declared", claim);
}
