// The file as a whole.

/** @import { Child } from "../dom.js" */
/** @import { Advice, Column } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file } from "../api.js";
import { h, link } from "../dom.js";
import { count, length, percent, plural, ratio, size } from "../format.js";
import { bytesLink, facts, hint, keyTag, rowsLink } from "../parts/blocks.js";
import { section, value, whenSeen } from "../parts/blocks.js";
import { bar, boundsHeadings } from "../parts/charts.js";
import { fieldSearch } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";
import { address, layoutAddress } from "../place.js";

export const GROUPS_SHOWN = 10;

/** @param {Place} place */
export async function overview(place) {
  if (!file.overview) return null;
  const { writer, version, footer, encrypted, columns_without_keys } = file.overview;
  const hidden = columns_without_keys.length;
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
    hidden > 0 &&
      h(
        "p",
        "warning",
        `No key was given for ${plural(hidden, "column")}, which sizes may leave out. `,
        "Give lamella explore the keys with --key-file.",
      ),
    await Promise.all([rowGroups(place), columns(place), keyValues(place)]),
    whenSeen(() => ask("advice").then(advice)),
  ];
}

/** @param {Place} place */
async function rowGroups(place) {
  const paging = new Paging(place, "from", GROUPS_SHOWN);
  const { total, items } = await ask("row-groups", paging.range);
  const largest = Math.max(...items.map((it) => it.stored_size));
  const content = table(items, [
    ["Row group", (it) => link(layoutAddress(it.number), `Row group ${count(it.number)}`)],
    ["Rows", (it) => count(length(it.rows)), "number"],
    ["Row numbers", (it) => rowsLink(it.rows), "number"],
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
  const { total, items } = await ask("columns", { ...paging.range, search: place.text("find") });
  /** @param {(column: Column) => Child} cell @returns {(column: Column) => Child} */
  const unlessHidden = (cell) => (column) => !column.needs_key && cell(column);
  const largest = Math.max(...items.map((it) => it.stored_size));
  const content = table(items, [
    ["Column", (it) => link(address("statistics", { column: it.column }), value(it.name))],
    ["Type", (it) => value(it.logical_type ?? it.physical_type), "code bound"],
    ["Stored", (it) => (it.needs_key ? keyTag() : size(it.stored_size)), "number"],
    ["Share", unlessHidden((it) => percent(it.stored_size, file.size)), "number"],
    ["", unlessHidden((it) => bar(it.stored_size, largest)), "grow"],
    ["Ratio", (it) => ratio(it.size, it.stored_size), "number"],
    ["Codec", (it) => it.codecs.join(" "), "code"],
    ["Encodings", (it) => it.encodings.join(" "), "code"],
    ...boundsHeadings(items, (it) => it.statistics),
  ]);
  const tools = [paging.controls("columns", total), fieldSearch(place, "columns")];
  return section("Columns", tools, total ? content : hint("No such column."));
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
