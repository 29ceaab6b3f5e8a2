// A page's levels and values, beside the records that they rebuild.

/** @import { Child } from "../dom.js" */
/** @import { Anatomy, Entry, Field, Range, Rebuilt } from "../model.js" */
/** @import { Lights } from "../parts/lights.js" */
import { h } from "../dom.js";
import { count, length } from "../format.js";
import { roving } from "../keyboard.js";
import { value } from "../parts/blocks.js";

/** @param {Anatomy} anatomy @param {Field} leaf @param {Lights} lights */
export function entryTable({ entries, records }, leaf, lights) {
  const hasLevels = records.length > 0;
  const levels = /** @type {const} */ ([
    ["repetition", leaf.max_repetition],
    ["definition", leaf.max_definition],
  ]).filter(([, max]) => hasLevels && max > 0);
  const indexed = entries.some((it) => (it.value?.index ?? null) !== null);
  const nested = hasLevels && (leaf.depth > 0 || leaf.max_repetition > 0);
  const starts = new Map(records.map((record) => [record.entries.start, record]));

  /** @param {Entry} entry @param {string} kind @param {Range[]} bits @param {string} text @param {Child} shown */
  const lamp = ({ number }, kind, bits, text, shown) => {
    const label = `entry ${count(number)}: ${text}`;
    return lights.add({ element: h("button", kind, shown), bits, label, entry: number });
  };
  const rows = entries.map((entry) => {
    const [stored, record] = [entry.value, starts.get(entry.number)];
    const levelCells = levels.map(([kind]) => {
      const { level, bits } = entry[kind];
      return h("td", "level", lamp(entry, kind, bits, `${kind} level ${level}`, level));
    });
    const shown = stored
      ? lamp(entry, "values", stored.bits, stored.text, value(stored.text))
      : h(
          "span",
          { class: "null", title: entry.absence },
          nested ? shortened(entry.absence) : "null",
        );
    return h(
      "tr",
      { class: !record && nested && "continued" },
      h("td", "number muted", count(entry.number)),
      levelCells,
      indexed && h("td", "number muted", count(stored?.index)),
      h("td", { class: !nested && "grow" }, shown),
      nested && record && recordCell(record),
    );
  });
  const titles = [
    h("th", "number", "#"),
    levels.map(([kind, max]) =>
      h(
        "th",
        { class: "level", title: `The ${kind} level, from 0 to ${max}` },
        kind[0].toUpperCase(),
      ),
    ),
    indexed && h("th", { class: "number", title: "Its index in the dictionary" }, "Key"),
    h("th", {}, "Value"),
    nested && h("th", {}, "Record"),
  ];
  const body = roving(h("tbody", {}, rows));
  return h("div", "card pane entries", h("table", {}, h("thead", {}, h("tr", {}, titles)), body));
}

/** @param {Rebuilt} record */
function recordCell({ entries, text, partial }) {
  const note = partial && h("span", "muted", " (in part)");
  return h("td", { class: "record", rowspan: length(entries) }, h("bdi", {}, text), note);
}

/** `a.list.element is null` needs only its last name. @param {?string} absence */
function shortened(absence) {
  return absence?.split(".").at(-1);
}
