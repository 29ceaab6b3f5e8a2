// The frame of the page: its title, its tabs, and the view that the address names.

/** @import { Child } from "./dom.js" */
import { checkUnchanged, file } from "./api.js";
import { byId, fill, h, visible } from "./dom.js";
import { plural, size } from "./format.js";
import { lastPlace, restorePosition, savePosition, watchPosition } from "./history.js";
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

const main = byId("view");
const tabs = NAMES.map((name, at) =>
  h("a", { href: address(name), "aria-keyshortcuts": (at + 1) % 10 }, name),
);

/** @type {?Place} */
let latest = null;

async function show() {
  const place = new Place(location.hash);
  latest = place;
  if (!NAMES.includes(place.view)) place.view = NAMES[0];
  document.body.ariaBusy = "true";
  const view = VIEWS[place.view](place).catch(failure);
  const content = await checkUnchanged().then(() => view, failure);
  if (place !== latest) return;

  savePosition(main);
  main.dataset.view = place.view;
  keepingFocus(main, () => fill(main, file.problem && problem(file.problem), content));
  restorePosition(main);
  updateTabs(place.view);
  document.body.dataset.shown = location.hash;
  document.body.ariaBusy = "false";
}

/** The tab of another view leads back to where that was left. @param {string} shown */
function updateTabs(shown) {
  for (const [at, name] of NAMES.entries()) {
    const left = name === shown ? undefined : lastPlace((place) => place.view === name);
    tabs[at].href = left?.hash ?? address(name);
    tabs[at].toggleAttribute("data-returns", left !== undefined);
    tabs[at].ariaCurrent = name === shown ? "page" : null;
  }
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
watchPosition(main);
addEventListener("hashchange", show);
show();
