// The frame of the page: its title, its tabs, and the view that the address names.

/** @import { Child } from "./dom.js" */
import { file } from "./api.js";
import { byId, fill, h, visible } from "./dom.js";
import { plural, size } from "./format.js";
import { keepingFocus, listenForShortcuts } from "./keyboard.js";
import { failure, problem } from "./parts/blocks.js";
import { Place, address } from "./place.js";
import { bloom } from "./views/bloom.js";
import { bytes } from "./views/bytes.js";
import { compare } from "./views/compare.js";
import { data } from "./views/data.js";
import { filter } from "./views/filter.js";
import { footer } from "./views/footer.js";
import { layout } from "./views/layout.js";
import { loosePages } from "./views/loose-pages.js";
import { schema } from "./views/schema.js";
import { statistics } from "./views/statistics.js";
import { verify } from "./views/verify.js";

/** @type {Record<string, (place: Place) => Promise<Child>>} Without a footer there are only pages and bytes. */
const VIEWS = file.overview
  ? { layout, schema, data, filter, statistics, bloom, footer, bytes, compare, verify }
  : { pages: loosePages, bytes };
const NAMES = Object.keys(VIEWS);

/** The address that each view was last at, which its tab goes back to. */
const visited = new Map(NAMES.map((name) => [name, address(name)]));
const tabs = NAMES.map((name, at) =>
  h("a", { href: address(name), "aria-keyshortcuts": (at + 1) % 10 }, name),
);

/** @type {?Place} */
let latest = null;

async function show() {
  const place = (latest = new Place(location.hash));
  if (!NAMES.includes(place.view)) place.view = NAMES[0];
  document.body.ariaBusy = "true";
  const content = await VIEWS[place.view](place).catch(failure);
  if (place !== latest) return;

  const main = byId("view");
  if (main.dataset.view !== place.view) scrollTo(0, 0);
  main.dataset.view = place.view;
  keepingFocus(main, () => fill(main, file.problem && problem(file.problem), content));
  visited.set(place.view, place.with({}));
  NAMES.forEach((name, at) => {
    const isShown = name === place.view;
    tabs[at].href = (!isShown && visited.get(name)) || address(name);
    tabs[at].ariaCurrent = isShown ? "page" : null;
  });
  document.body.dataset.shown = location.hash;
  document.body.ariaBusy = "false";
}

const name = file.name.split(/[/\\]/).at(-1) ?? "";
const counts = file.overview
  ? [
      plural(file.overview.rows, "row"),
      plural(file.overview.columns, "column"),
      plural(file.overview.row_groups, "row group"),
    ]
  : [];
document.title = `${visible(name)} · Lamella`;
byId("name").title = file.name;
fill(byId("name"), name);
fill(byId("summary"), [size(file.size), ...counts].join(" · "));
fill(byId("tabs"), tabs);
listenForShortcuts();
addEventListener("hashchange", show);
show();
