// Keeping the reader's place: how far each address was scrolled, and what had the focus there.

import { whenIdle } from "./dom.js";
import { focusKey, restoreFocus } from "./keyboard.js";
import { Place } from "./place.js";

/** How many addresses are remembered. */
const REMEMBERED = 200;

/** @typedef {{top: number, panes: number[], focus: ?string}} Position */

/** @type {Map<string, Position>} By address, the latest last. The tab keeps them over a reload. */
const positions = new Map(JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]"));

/** Whether the link last followed leads back to somewhere, as a tab or a breadcrumb does. */
let isReturning = false;

/** @param {HTMLElement} main */
export function watchPosition(main) {
  history.scrollRestoration = "manual";
  document.addEventListener("click", ({ target }) => {
    isReturning = target instanceof Element && target.closest("a[data-returns]") !== null;
  });
  addEventListener("pagehide", () => {
    savePosition(main);
    sessionStorage.setItem(location.pathname, JSON.stringify([...positions]));
  });
}

/** Notes the position of what is on screen, before it is replaced. @param {HTMLElement} main */
export function savePosition(main) {
  if (document.body.dataset.shown === undefined) return;
  const address = new Place(document.body.dataset.shown).hash;
  const panes = panesOf(main).map((pane) => pane.scrollTop);
  positions.delete(address);
  positions.set(address, { top: scrollY, panes, focus: focusKey(main) });
  if (positions.size > REMEMBERED) positions.delete([...positions.keys()][0]);
}

/** The place that was last left of those that pass `test`. @param {(place: Place) => boolean} test */
export function lastPlace(test) {
  return [...positions.keys()].map((address) => new Place(address)).findLast(test);
}

/**
 * Scrolls to where the reader expects to be in what `main` has just been filled with. That is where
 * they were, if they have come back or are still looking at the same thing, and otherwise the top.
 * @param {HTMLElement} main
 */
export async function restorePosition(main) {
  const place = new Place(location.hash);
  const { shown } = document.body.dataset;
  const before = shown === undefined ? undefined : new Place(shown);
  const hasComeBack = isReturning || history.state?.wasShown === true;
  isReturning = false;
  history.replaceState({ wasShown: true }, "");

  const earlier = hasComeBack ? positions.get(place.hash) : undefined;
  const current = before?.hasSubjectOf(place) ? positions.get(before.hash) : undefined;
  const top = (earlier ?? current)?.top ?? 0;

  // The page must be long enough to scroll that far while its slow parts are still missing.
  const room = `${top + innerHeight - main.offsetTop}px`;
  main.style.minHeight = room;
  scrollTo(0, top);
  const restorePanes = () => {
    for (const [number, pane] of panesOf(main).entries()) {
      const position = earlier ?? (pane.hasAttribute("data-stays") ? current : undefined);
      if (position && pane.scrollTop === 0) pane.scrollTop = position.panes[number] ?? 0;
    }
  };
  restorePanes();
  if (earlier) restoreFocus(main, earlier.focus);

  const content = main.lastChild;
  await whenIdle(main);
  if (main.lastChild !== content) return;
  restorePanes();
  main.style.minHeight = "";
}

/** @param {HTMLElement} main */
function panesOf(main) {
  return [...main.querySelectorAll(".pane")];
}
