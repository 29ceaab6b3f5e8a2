// Some rows and columns of the data.

/** @import { Cell, FieldCells } from "../model.js" */
/** @import { Place } from "../place.js" */
/** @import { Heading } from "./table.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { hint, keyTag, nestedValue, problem, section, tag, value } from "./blocks.js";
import { Paging, table } from "./table.js";

/** @param {string} title @param {Place} place @param {string} [filter] */
export async function rowTable(title, place, filter) {
  const down = new Paging(place, "row", 50);
  const across = new Paging(place, "field", 24);
  const params = { filter, ...down.range, field: across.range.start, fields: across.range.count };
  const { start, numbers, total, fields } = await ask("rows", params);
  // For a start that is past the end, the server gives the last rows.
  down.range.start = start;

  /** @param {FieldCells} field @returns {Heading<number>} */
  const heading = ({ name, numeric, nested, cells }) => [
    value(name),
    (row) => cell(cells[row], nested),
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
  const isWrapped = place.text("long") !== "";
  content.classList.toggle("unfolded", isWrapped);
  // The report on a filter follows its rows, and should not be far away.
  if (filter) content.classList.add("pane", "matches");
  const wrapping = h(
    "a",
    { href: place.with({ long: isWrapped ? null : 1 }), "data-key": "long" },
    isWrapped ? "Cut long values" : "Wrap long values",
  );
  const obstacles = fields.items.flatMap((field) => field.obstacles);
  return section(
    title,
    [
      wrapping,
      down.controls(filter ? "matches" : "rows", total),
      across.controls("columns", fields.total),
    ],
    obstacles.filter((it) => !it.needs_key).map((it) => problem(it.message)),
    numbers.length ? content : hint(filter ? "No row matches." : "There are no rows."),
  );
}

/** @param {Cell} content @param {boolean} nested */
function cell(content, nested) {
  if (content === null) return h("span", "null", "null");
  if (typeof content === "string") return nested ? nestedValue(content) : value(content);
  return content.needs_key ? keyTag() : tag("unreadable", "bad");
}
