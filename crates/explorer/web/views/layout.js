// From the file down to a page: a strip for each step taken, and the details of the last.

import { h, link } from "../dom.js";
import { contains, count } from "../format.js";
import { lastPlace } from "../history.js";
import { failure, value } from "../parts/blocks.js";
import { columnName } from "../parts/picker.js";
import { legend, strip } from "../parts/strip.js";
import { Place, layoutAddress } from "../place.js";
import { PAGES_SHOWN, chunk } from "./chunk.js";
import { GROUPS_SHOWN, overview } from "./overview.js";
import { page } from "./page.js";
import { CHUNKS_SHOWN, rowGroup } from "./row-group.js";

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
    const isCurrent = depth === path.length;
    const crumb = link(isCurrent ? layoutAddress(...path) : listOf(path, depth), text);
    crumb.toggleAttribute("data-returns", !isCurrent);
    if (isCurrent) crumb.ariaCurrent = "location";
    if (depth === path.length - 1) crumb.setAttribute("aria-keyshortcuts", "Escape");
    return h("li", {}, crumb);
  });
  return h(
    "nav",
    { class: page === undefined ? "map" : "map compact", "aria-label": "Map of the file" },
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

/**
 * The address of the list that has the row group, the chunk or the page at `depth` of `path`. It is
 * as the reader left it if that showed the item, and otherwise turned to the item.
 * @param {number[]} path
 * @param {number} depth
 */
function listOf(path, depth) {
  const list = new Place(layoutAddress(...path.slice(0, depth)));
  const item = path[depth];
  const size = [GROUPS_SHOWN, CHUNKS_SHOWN, PAGES_SHOWN][depth];
  const left = lastPlace((place) => place.hasSubjectOf(list));
  const start = left?.number("from") ?? 0;
  if (left && (left.text("find") || contains({ start, end: start + size }, item))) {
    return left.hash;
  }
  return list.with({ from: item - (item % size) || null });
}
