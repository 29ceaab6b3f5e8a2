// The entries of a chunk that refer to one entry of its dictionary.

/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { link } from "../dom.js";
import { count, plural } from "../format.js";
import { hint, problem, rowsLink, section } from "../parts/blocks.js";
import { Paging, table } from "../parts/table.js";
import { address } from "../place.js";

/** @param {Place} place @param {{group: number, column: number, page: number}} dictionary @param {number} key */
export async function keyUses(place, dictionary, key) {
  const paging = new Paging(place, "use", 100);
  const found = await ask("key-uses", { ...dictionary, key, ...paging.range });
  const content = table(found.uses, [
    [
      "Entry",
      ({ page, entry }) =>
        link(
          address("layout", { ...dictionary, page, entry }),
          `Page ${count(page)}, entry ${count(entry)}`,
        ),
      "grow",
    ],
    [
      "Row",
      ({ row }) => rowsLink({ start: found.first_row + row, end: found.first_row + row + 1 }),
      "number",
    ],
  ]);
  content.classList.add("pane");
  const back = link(address("layout", { ...dictionary, entry: key }), "All keys");
  return section(
    `Key ${count(key)} has ${plural(found.total, "use")}`,
    [back, paging.controls("uses", found.total)],
    found.problem && problem(`The search stopped at a damaged page: ${found.problem}`),
    found.total > 0 ? content : hint("No entry refers to it."),
  );
}
