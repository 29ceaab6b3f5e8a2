// Tables, and the controls that turn their pages.

/** @import { Child } from "../dom.js" */
/** @import { Place } from "../place.js" */
import { h } from "../dom.js";
import { count, parseCount } from "../format.js";
import { roving } from "../keyboard.js";

/**
 * A title, how to fill a cell, and a class for the cells: `number`, `grow` or `wrap`.
 * @template T
 * @typedef {[Child, (item: T) => Child, string?]} Heading
 */

/**
 * A click anywhere on a row follows the link in its first cell.
 * @template T
 * @param {T[]} items
 * @param {(Heading<T> | false)[]} headings
 * @param {(item: T) => string | false} [rowClass]
 */
export function table(items, headings, rowClass = () => false) {
  const columns = headings.filter((it) => it !== false);
  const head = columns.map(([title, , kind]) => h("th", { class: kind, scope: "col" }, title));
  const rows = items.map((item) => {
    const cells = columns.map(([, cell, kind]) => h("td", { class: kind }, cell(item)));
    const row = h("tr", { class: rowClass(item) }, cells);
    row.addEventListener("click", ({ target }) => {
      const isControl = target instanceof Element && target.closest("a, button");
      if (!isControl && getSelection()?.isCollapsed) cells[0].querySelector("a")?.click();
    });
    return row;
  });
  const body = roving(h("tbody", {}, rows));
  return h("div", "card scroll", h("table", {}, h("thead", {}, h("tr", {}, head)), body));
}

/** The part of a long list that is on screen. Its start is one parameter of the address. */
export class Paging {
  /** @param {Place} place @param {string} name @param {number} size @param {number} [around] Shown by default. */
  constructor(place, name, size, around = 0) {
    this.place = place;
    this.name = name;
    /** What to ask the server for. */
    this.range = { start: place.number(name) ?? around - (around % size), count: size };
  }

  /** @template T @param {T[]} items */
  slice(items) {
    return items.slice(this.range.start, this.range.start + this.range.count);
  }

  /**
   * Nothing, if the list fits on one screen.
   * @param {string} noun
   * @param {?number} total Null if it is only known that more items follow those shown.
   */
  controls(noun, total) {
    const { start, count: size } = this.range;
    if (start === 0 && total !== null && total <= size) return null;
    const end = Math.min(start + size, total ?? Infinity);
    const hasMore = total === null || end < total;
    const last = end > start && `to ${count(end - 1)}`;

    /** @param {number} to */
    const go = (to) => {
      const first = total !== null && to >= total ? total - size : to;
      location.hash = this.place.with({ [this.name]: Math.max(first, 0) });
    };
    /** @param {string} label @param {string} sign @param {string} key @param {?number} to */
    const step = (label, sign, key, to) => {
      const attributes = { "aria-label": label, title: label, "aria-keyshortcuts": key };
      const button = h("button", { ...attributes, "data-key": label }, sign);
      if (to === null) button.ariaDisabled = "true";
      else button.addEventListener("click", () => go(to));
      return button;
    };
    return h(
      "div",
      "pager",
      h("span", {}, noun),
      numberBox(`First of the ${noun} shown`, start, count(total ?? end).length, go),
      h("span", {}, last, total !== null && ` of ${count(total)}`),
      step(`First ${noun}`, "«", "{", start > 0 ? 0 : null),
      step(`Previous ${noun}`, "‹", "[", start > 0 ? start - size : null),
      step(`Next ${noun}`, "›", "]", hasMore ? start + size : null),
      step(`Last ${noun}`, "»", "}", hasMore ? Number.MAX_SAFE_INTEGER : null),
    );
  }
}

/**
 * A box for a position in a list, and the refusal of anything else that is typed into it.
 * @param {string} label
 * @param {number} number
 * @param {number} width In characters.
 * @param {(number: number) => void} onEnter
 */
function numberBox(label, number, width, onEnter) {
  const input = h("input", { value: count(number), "aria-label": label, "data-key": label });
  input.size = width;
  const refusal = h("span", { class: "refusal", role: "alert" });
  /** @param {boolean} isRefused */
  const setRefused = (isRefused) => {
    input.ariaInvalid = String(isRefused);
    refusal.textContent = isRefused ? "Type a whole number, counting from 0." : "";
  };
  input.addEventListener("change", () => {
    const typed = parseCount(input.value);
    setRefused(typed === undefined);
    if (typed !== undefined) onEnter(typed);
  });
  input.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    input.value = input.defaultValue;
    setRefused(false);
  });
  return [input, refusal];
}
