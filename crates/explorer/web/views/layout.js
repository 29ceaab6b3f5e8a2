// From the file down to a page: a strip for each step taken, and the details of the last.

/** @import { Place } from "../place.js" */
import { h, link } from "../dom.js";
import { count } from "../format.js";
import { failure, value } from "../parts/blocks.js";
import { columnName } from "../parts/picker.js";
import { legend, strip } from "../parts/strip.js";
import { layoutAddress } from "../place.js";
import { chunk } from "./chunk.js";
import { overview } from "./overview.js";
import { page } from "./page.js";
import { rowGroup } from "./row-group.js";

/** @param {Place} place */
export async function layout(place) {
  const steps = ["group", "column", "page"].map((name) => place.number(name));
  const path = /** @type {number[]} */ (steps.slice(0, [...steps, undefined].indexOf(undefined)));
  const [group, column, number] = path;
  const details = [
    () => overview(place),
    () => rowGroup(place, group),
    () => chunk(place, { group, column }),
    () => page(place, { group, column, page: number }),
  ][path.length];
  return Promise.all([zoom(path), details().catch(failure)]);
}

/** @param {number[]} path A row group, a column and a page, as far as they are chosen. */
async function zoom(path) {
  const [group, column, page] = path;
  const levels = [{ chosen: group }, { group, chosen: column }, { group, column, chosen: page }];
  // Damage that hides a strip is reported with the details.
  const drawn = levels.slice(0, path.length + 1).map((it) => strip(it).catch(() => null));
  const name = column === undefined ? "" : await columnName(column);
  const strips = (await Promise.all(drawn)).filter((it) => it !== null);

  const names = ["File", `Row group ${count(group)}`, value(name), `Page ${count(page)}`];
  const crumbs = names.slice(0, path.length + 1).map((text, depth) => {
    const crumb = link(layoutAddress(...path.slice(0, depth)), text);
    if (depth === path.length) crumb.ariaCurrent = "location";
    if (depth === path.length - 1) crumb.setAttribute("aria-keyshortcuts", "Escape");
    return h("li", {}, crumb);
  });
  return h(
    "nav",
    { class: "map", "aria-label": "Map of the file" },
    h(
      "div",
      "heading",
      h("ol", "crumbs", crumbs),
      legend(new Set(strips.flatMap((it) => [...it.kinds]))),
    ),
    strips.map(({ bar, funnel }, depth) => [
      bar,
      depth < strips.length - 1 && (funnel ?? h("div", "funnel")),
    ]),
  );
}
