// The file as a whole.

/** @import { Advice } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file } from "../api.js";
import { h, link } from "../dom.js";
import { count, length, percent, ratio, size, span } from "../format.js";
import { bytesLink, facts, section, value, whenSeen } from "../parts/blocks.js";
import { bar, boundsHeadings } from "../parts/charts.js";
import { Paging, table } from "../parts/table.js";
import { address, layoutAddress } from "../place.js";

/** @param {Place} place */
export async function overview(place) {
  if (!file.overview) return null;
  const { writer, version, footer, encrypted } = file.overview;
  return [
    facts({
      Size: `${count(file.size)} bytes`,
      Footer: link(
        address("footer"),
        `${size(length(footer))}, ${percent(length(footer), file.size)}`,
      ),
      "Format version": version,
      "Written by": value(writer),
      Encrypted: encrypted && "yes",
    }),
    await Promise.all([rowGroups(place), columns(place), keyValues(place)]),
    whenSeen(() => ask("advice").then(advice)),
  ];
}

/** @param {Place} place */
async function rowGroups(place) {
  const paging = new Paging(place, "from", 10);
  const { total, items } = await ask("row-groups", paging.range);
  const largest = Math.max(...items.map((it) => it.stored_size));
  const content = table(items, [
    ["Row group", (it) => link(layoutAddress(it.number), `Row group ${count(it.number)}`)],
    ["Rows", (it) => count(length(it.rows)), "number"],
    ["Row numbers", (it) => link(address("data", { row: it.rows.start }), span(it.rows)), "number"],
    ["Offset", (it) => bytesLink(it.bytes, count(it.bytes?.start)), "number"],
    ["Stored", (it) => size(it.stored_size), "number"],
    ["", (it) => bar(it.stored_size, largest), "grow"],
    ["Uncompressed", (it) => size(it.size), "number"],
    ["Ratio", (it) => ratio(it.size, it.stored_size), "number"],
  ]);
  return section("Row groups", paging.controls("row groups", total), content);
}

/** @param {Place} place */
async function columns(place) {
  const paging = new Paging(place, "columns", 25);
  const { total, items } = await ask("columns", paging.range);
  const largest = Math.max(...items.map((it) => it.stored_size));
  const content = table(items, [
    ["Column", (it) => link(address("statistics", { column: it.column }), value(it.name))],
    ["Type", (it) => value(it.logical_type ?? it.physical_type), "code bound"],
    ["Stored", (it) => size(it.stored_size), "number"],
    ["Share", (it) => percent(it.stored_size, file.size), "number"],
    ["", (it) => bar(it.stored_size, largest), "grow"],
    ["Ratio", (it) => ratio(it.size, it.stored_size), "number"],
    ["Codec", (it) => it.codecs.join(" "), "code"],
    ["Encodings", (it) => it.encodings.join(" "), "code"],
    ...boundsHeadings(items, (it) => it.statistics, false),
  ]);
  return section("Columns", paging.controls("columns", total), content);
}

/** @param {Place} place */
async function keyValues(place) {
  const paging = new Paging(place, "keys", 25);
  const { total, items } = await ask("key-values", paging.range);
  const content = table(items, [
    ["Key", (it) => value(it.key)],
    [
      "Value",
      (it) => h("details", {}, h("summary", {}, value(it.value)), h("pre", {}, it.value)),
      "grow",
    ],
  ]);
  return total > 0 && section("Key-value metadata", paging.controls("keys", total), content);
}

/** @param {Advice[]} list */
function advice(list) {
  const NAMED = 8;
  const items = list.map(({ message, columns }) => {
    const rest = columns.length > NAMED && `and ${count(columns.length - NAMED)} more`;
    return h("li", {}, message, h("div", "names", columns.slice(0, NAMED).map(value), rest));
  });
  return list.length > 0 && section("Advice", null, h("ul", "card advice", items));
}
