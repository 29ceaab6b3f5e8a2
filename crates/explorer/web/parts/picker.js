// Choosing one of the file's columns, however many it has.

/** @import { Child } from "../dom.js" */
/** @import { Place } from "../place.js" */
import { ask, file, needsKey } from "../api.js";
import { h } from "../dom.js";
import { roving } from "../keyboard.js";
import { hint, keyTag, textBox, value } from "./blocks.js";
import { Paging } from "./table.js";

const SHOWN = 20;

/** A box that narrows a list of fields to those whose paths hold some text. @param {Place} place @param {string} paging The parameter that turns the list's pages. */
export function fieldSearch(place, paging) {
  const box = {
    label: "Find a column",
    text: place.text("find"),
    example: "Find a column",
    button: "Find",
  };
  return textBox(box, (find) => place.with({ find: find.trim(), [paging]: null }));
}

/** The list of columns beside `content`, which is about the chosen one. @param {Place} place @param {number} chosen @param {Promise<Child>} content @param {"leaves" | "bloom-leaves"} [list] */
export async function withPicker(place, chosen, content, list = "leaves") {
  const search = place.text("find");
  const paging = new Paging(place, "columns", SHOWN, search || list !== "leaves" ? 0 : chosen);
  const [{ total, items }, beside] = await Promise.all([
    ask(list, { ...paging.range, search }),
    content,
  ]);
  const links = items.map(({ column, path }) => {
    const href = place.with({ column, pages: null });
    return h(
      "a",
      { href, "aria-current": column === chosen, "data-key": `column ${column}` },
      value(path),
      needsKey(column) && keyTag(),
    );
  });
  const picker = h(
    "nav",
    { class: "picker", "aria-label": "Columns" },
    (file.overview?.columns ?? 0) > SHOWN && fieldSearch(place, "columns"),
    total ? roving(h("div", "choices", links)) : hint("No such column."),
    paging.controls("columns", total),
  );
  return h("div", "with-picker", picker, h("div", "stack", beside));
}

/** The path of a column. @param {number} column */
export async function columnName(column) {
  const [leaf] = (await ask("leaves", { start: column, count: 1 })).items;
  if (!leaf) throw new Error(`There is no column ${column}.`);
  return leaf.path;
}
