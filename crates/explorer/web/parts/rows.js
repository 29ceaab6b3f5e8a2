// Some rows and columns of the data.

/** @import { Cells } from "../model.js" */
/** @import { Place } from "../place.js" */
/** @import { Heading } from "./table.js" */
import { ask, file } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { hint, problem, section, tag, value } from "./blocks.js";
import { Paging, table } from "./table.js";

/** @param {string} title @param {Place} place @param {string} [filter] */
export async function rowTable(title, place, filter) {
  const [down, across] = [new Paging(place, "row", 50), new Paging(place, "field", 24)];
  const params = { filter, ...down.range, field: across.range.start, fields: across.range.count };
  const { numbers, more, fields } = await ask("rows", params);

  /** @param {Cells} field @returns {Heading<number>} */
  const heading = ({ name, numeric, cells }) => [
    value(name),
    (row) => (cells ? (value(cells[row]) ?? h("span", "null", "null")) : tag("unreadable", "bad")),
    numeric ? "number" : "",
  ];
  const content = table(
    [...numbers.keys()],
    [
      ["Row", (row) => count(numbers[row]), "number muted"],
      ...fields.items.map(heading),
      ["", () => null, "grow"],
    ],
  );
  content.classList.toggle("unfolded", place.text("long") !== "");
  const unfold = h(
    "a",
    { href: place.with({ long: place.text("long") ? null : 1 }), "data-key": "long" },
    place.text("long") ? "Cut long values" : "Wrap long values",
  );
  const total = filter ? down.range.start + numbers.length : (file.overview?.rows ?? 0);
  return section(
    title,
    [
      unfold,
      down.controls(filter ? "matches" : "rows", total, !!filter && more),
      across.controls("columns", fields.total),
    ],
    fields.items.map((it) => it.problem && problem(it.problem)),
    numbers.length ? content : hint(filter ? "No row matches." : "There are no rows."),
  );
}
