// A column's bounds in each row group, and in each page of one of them.

/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { h, link } from "../dom.js";
import { count } from "../format.js";
import { failure, hint, problem, section, value } from "../parts/blocks.js";
import { boundsHeadings } from "../parts/charts.js";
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
  const group = place.number("group") ?? 0;
  const [groups, pages] = [new Paging(place, "from", 16, group), new Paging(place, "pages", 50)];
  const [name, { total, items }, byPage] = await Promise.all([
    columnName(column),
    ask("chunks", { column, ...groups.range }),
    pageTable(`By page, in row group ${count(group)}`, { group, column }, pages, {}).catch(failure),
  ]);
  if (total === 0) return hint("The file has no row groups.");
  const content = table(
    items,
    [
      [
        "Row group",
        (it) =>
          link(
            place.with({ group: it.row_group, pages: null }),
            `Row group ${count(it.row_group)}`,
          ),
      ],
      ["Entries", (it) => count(it.chunk?.entries), "number"],
      ...boundsHeadings(items, (it) => it.chunk?.statistics),
    ],
    (it) => it.row_group === group && "chosen",
  );
  return [
    section(
      [value(name), h("span", "muted", " by row group")],
      groups.controls("row groups", total),
      items.map((it) => it.problem && problem(`Row group ${it.row_group}: ${it.problem}`)),
      content,
      hint(
        "A filter skips what lies outside a bar, so the less they overlap the better. Text is placed by its order.",
      ),
    ),
    byPage,
  ];
}
