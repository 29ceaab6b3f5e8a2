// One row group: its column chunks.

/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { link } from "../dom.js";
import { count, length, ratio, size } from "../format.js";
import { bytesLink, facts, hint, keyTag, problem } from "../parts/blocks.js";
import { rowsLink, section, value } from "../parts/blocks.js";
import { bar, boundsHeadings, sortKeys } from "../parts/charts.js";
import { fieldSearch } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";
import { layoutAddress } from "../place.js";

export const CHUNKS_SHOWN = 50;

/** @param {Place} place @param {number} group */
export async function rowGroup(place, group) {
  const paging = new Paging(place, "from", CHUNKS_SHOWN);
  const [groups, { total, items }, order] = await Promise.all([
    ask("row-groups", { start: group, count: 1 }),
    ask("chunks", { group, ...paging.range, search: place.text("find") }),
    // An entry of the footer that is damaged is reported with its column.
    ask("declared-order", { group }).catch(() => []),
  ]);
  const [summary] = groups.items;
  if (!summary) throw new Error(`There is no row group ${group}.`);
  const chunks = items.flatMap(({ column, chunk }) =>
    chunk ? { ...chunk, column, stored: chunk.bytes ? length(chunk.bytes) : 0 } : [],
  );
  const largest = Math.max(...chunks.map((it) => it.stored));
  const content = table(chunks, [
    ["Column", (it) => link(layoutAddress(group, it.column), value(it.name))],
    ["Stored", (it) => (it.needs_key ? keyTag() : size(it.stored)), "number"],
    ["", (it) => !it.needs_key && bar(it.stored, largest), "grow"],
    ["Ratio", (it) => ratio(it.size, it.stored), "number"],
    ["Codec", (it) => !it.needs_key && it.codec, "code"],
    ["Encodings", (it) => it.encodings.join(" "), "code"],
    ["Entries", (it) => !it.needs_key && count(it.entries), "number"],
    ...boundsHeadings(chunks, (it) => it.statistics),
  ]);
  return [
    facts({
      Rows: count(length(summary.rows)),
      "Row numbers": rowsLink(summary.rows),
      Stored: bytesLink(summary.bytes),
      Uncompressed: size(summary.size),
      "Declared order": order.length > 0 && sortKeys(order),
    }),
    section(
      "Column chunks",
      [paging.controls("columns", total), fieldSearch(place, "from")],
      items.map((it) => it.problem && problem(`Column ${it.column}: ${it.problem}`)),
      total ? content : hint("No such column."),
    ),
  ];
}
