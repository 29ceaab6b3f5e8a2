// The schema tree.

/** @import { Field } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { h, link, shaped } from "../dom.js";
import { count } from "../format.js";
import { hint, section, value } from "../parts/blocks.js";
import { fieldSearch } from "../parts/picker.js";
import { Paging, table } from "../parts/table.js";
import { layoutAddress } from "../place.js";

/** @param {Place} place */
export async function schema(place) {
  const paging = new Paging(place, "from", 100);
  const search = place.text("find");
  const { total, items } = await ask("schema", { ...paging.range, search });

  /** A field that was searched for stands alone, so it goes by its whole path. @param {Field} field */
  const name = ({ name, path, depth, column }) => {
    const text = value(search ? path : name);
    const shown = column === null ? h("b", {}, text) : link(layoutAddress(0, column), text);
    return shaped(h("span", "branch", shown), { depth: search ? 0 : depth });
  };
  const content = table(items, [
    ["Field", name],
    ["Repetition", (it) => h("span", it.repetition.toLowerCase(), it.repetition.toLowerCase())],
    ["Physical type", (it) => it.physical_type ?? h("span", "muted", "group"), "code"],
    ["Logical type", (it) => value(it.logical_type), "code grow"],
    ["Max definition", (it) => it.max_definition, "number"],
    ["Max repetition", (it) => it.max_repetition, "number"],
    items.some((it) => it.field_id !== null) && ["Field ID", (it) => it.field_id, "number"],
    ["Column", (it) => count(it.column), "number muted"],
  ]);
  return section(
    "Schema",
    [paging.controls("fields", total), fieldSearch(place, "from")],
    total ? content : hint("No such field."),
    hint(
      "Each optional or repeated field adds one to the definition level of all below it, and each repeated field one to the repetition level.",
    ),
  );
}
