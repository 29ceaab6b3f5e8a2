// One row group: its column chunks.

/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { link } from "../dom.js";
import { count, length, ratio, size, span } from "../format.js";
import { bytesLink, facts, problem, section, value } from "../parts/blocks.js";
import { bar, boundsHeadings } from "../parts/charts.js";
import { Paging, table } from "../parts/table.js";
import { address, layoutAddress } from "../place.js";

/** @param {Place} place @param {number} group */
export async function rowGroup(place, group) {
  const paging = new Paging(place, "from", 50);
  const [groups, { total, items }] = await Promise.all([
    ask("row-groups", { start: group, count: 1 }),
    ask("chunks", { group, ...paging.range }),
  ]);
  const [summary] = groups.items;
  if (!summary) throw new Error(`There is no row group ${group}.`);
  const chunks = items.flatMap(({ column, chunk }) =>
    chunk ? { ...chunk, column, stored: chunk.bytes ? length(chunk.bytes) : 0 } : [],
  );
  const largest = Math.max(...chunks.map((it) => it.stored));
  return [
    facts({
      Rows: count(length(summary.rows)),
      "Row numbers": link(address("data", { row: summary.rows.start }), span(summary.rows)),
      Stored: bytesLink(summary.bytes),
      Uncompressed: size(summary.size),
    }),
    section(
      "Column chunks",
      paging.controls("columns", total),
      items.map((it) => it.problem && problem(`Column ${it.column}: ${it.problem}`)),
      table(chunks, [
        ["Column", (it) => link(layoutAddress(group, it.column), value(it.name))],
        ["Stored", (it) => size(it.stored), "number"],
        ["", (it) => bar(it.stored, largest), "grow"],
        ["Ratio", (it) => ratio(it.size, it.stored), "number"],
        ["Codec", (it) => it.codec, "code"],
        ["Encodings", (it) => it.encodings.join(" "), "code"],
        ["Entries", (it) => count(it.entries), "number"],
        ...boundsHeadings(chunks, (it) => it.statistics, false),
      ]),
    ),
  ];
}
