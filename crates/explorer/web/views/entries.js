// A page's levels and values, beside the records that they rebuild.

/** @import { Child } from "../dom.js" */
/** @import { Anatomy, Entry, Field, Range, Rebuilt } from "../model.js" */
/** @import { Lights } from "../parts/lights.js" */
import { h, isolated, link } from "../dom.js";
import { count, length } from "../format.js";
import { roving } from "../keyboard.js";
import { rowsLink, soon, value } from "../parts/blocks.js";
import { address } from "../place.js";

/**
 * @typedef {object} Context
 * @property {{group: number, column: number, page: number}} which
 * @property {Field} leaf
 * @property {Lights} lights
 * @property {Promise<?Range>} rows Those of the page, numbered through the file.
 */

/** Whether the entries of a page make records that are more than their values. @param {Anatomy} anatomy @param {Field} leaf */
export function hasRecords({ records }, leaf) {
  return records.length > 0 && (leaf.depth > 0 || leaf.max_repetition > 0);
}

/** @param {Anatomy} anatomy @param {Context} context */
export function entryTable(anatomy, { which, leaf, lights, rows }) {
  const { page, entries, records, dictionary_page } = anatomy;
  const isDictionary = page.kind === "DICTIONARY_PAGE";
  const nested = hasRecords(anatomy, leaf);
  const levels = /** @type {const} */ ([
    ["repetition", leaf.max_repetition],
    ["definition", leaf.max_definition],
  ]).filter(([, max]) => !isDictionary && max > 0);
  const recordAt = new Map(records.map((record) => [record.entries.start, record]));

  /** A level or a value that lights up its bits. @param {Entry} entry @param {string} section @param {Range[]} bits @param {string} text @param {Child} shown */
  const button = ({ number }, section, bits, text, shown) => {
    const element = h("button", section, shown);
    const label = `entry ${count(number)}: ${text}`;
    return lights.add({ element, bits, label, section, entry: number });
  };
  /** @param {Entry} entry */
  const levelCells = (entry) =>
    levels.map(([kind]) => {
      const { level, bits } = entry[kind];
      return h("td", "level", button(entry, kind, bits, `${kind} level ${level}`, level));
    });
  /** @param {Entry} entry */
  const keyCell = ({ value }) => {
    const key = value?.index ?? null;
    const target = address("layout", { ...which, page: dictionary_page, entry: key });
    return h("td", "number", key !== null && link(target, count(key)));
  };
  /** @param {Entry} entry */
  const valueCell = (entry) => {
    const { value: stored, absence, short_absence } = entry;
    const shown = stored
      ? button(entry, "values", stored.bits, stored.text, value(stored.text))
      : h("bdi", { class: "null", title: absence }, nested ? short_absence : "null");
    return h("td", { class: !nested && "grow" }, shown);
  };
  /** @param {Entry} entry */
  const usesCell = ({ number }) =>
    h("td", {}, link(address("layout", { ...which, uses: number }), "uses"));

  const lines = entries.map((entry) => {
    const record = recordAt.get(entry.number);
    return h(
      "tr",
      { class: !record && nested && "continued" },
      h("td", "number muted", count(entry.number)),
      levelCells(entry),
      dictionary_page !== null && keyCell(entry),
      valueCell(entry),
      isDictionary && usesCell(entry),
      nested && record && recordCells(record, rows),
    );
  });
  const levelTitles = levels.map(([kind, max]) => {
    const title = `The ${kind} level, from 0 to ${max}`;
    return h("th", { class: "level", title }, kind[0].toUpperCase());
  });
  const titles = [
    h("th", "number", isDictionary ? "Key" : "Entry"),
    levelTitles,
    dictionary_page !== null &&
      h("th", { class: "number", title: "Its index in the dictionary" }, "Key"),
    h("th", {}, "Value"),
    isDictionary && h("th"),
    nested && [h("th", "number", "Row"), h("th", {}, "Record")],
  ];
  const body = roving(h("tbody", {}, lines));
  return h("div", "card pane entries", h("table", {}, h("thead", {}, h("tr", {}, titles)), body));
}

/** @param {Rebuilt} record @param {Promise<?Range>} pageRows */
function recordCells({ number, entries, text, partial }, pageRows) {
  const rowspan = length(entries);
  const row = pageRows.then(
    (rows) => rows && rowsLink({ start: rows.start + number, end: rows.start + number + 1 }),
  );
  const note = partial && h("span", "muted", " (in part)");
  return [
    h("td", { class: "number", rowspan }, soon(row)),
    h("td", { class: "record", rowspan }, isolated(text), note),
  ];
}
