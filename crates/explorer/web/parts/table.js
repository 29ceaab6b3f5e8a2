// Tables, and the controls that turn their pages.

/** @import { Child } from "../dom.js" */
/** @import { Place } from "../place.js" */
import { h } from "../dom.js";
import { count } from "../format.js";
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
   * Nothing, if the list fits on one page.
   * @param {string} noun
   * @param {number} total
   * @param {boolean} [more] Whether `total` is only as many as are known yet.
   */
  controls(noun, total, more = false) {
    const { start, count: size } = this.range;
    if (start === 0 && total <= size && !more) return null;
    /** @param {number} to */
    const go = (to) => {
      const last = more ? Infinity : total - 1;
      location.hash = this.place.with({ [this.name]: Math.max(Math.min(to, last), 0) });
    };
    /** @param {string} label @param {string} sign @param {string} key @param {?number} to */
    const step = (label, sign, key, to) => {
      const button = h("button", { "aria-label": label, "data-key": label }, sign);
      if (to === null) button.ariaDisabled = "true";
      else button.addEventListener("click", () => go(to));
      button.setAttribute("aria-keyshortcuts", key);
      return button;
    };
    const label = `First of the ${noun} shown`;
    const first = h("input", { value: count(start), "aria-label": label, "data-key": label });
    first.size = count(total).length;
    first.addEventListener("change", () => go(Number(first.value.replace(/\D/g, ""))));
    const end = Math.min(start + size, total);
    return h(
      "div",
      "pager",
      h("span", {}, noun),
      first,
      h("span", {}, end > start && `to ${count(end - 1)}`, !more && ` of ${count(total)}`),
      step(`Previous ${noun}`, "‹", "[", start > 0 ? start - size : null),
      step(`Next ${noun}`, "›", "]", more || end < total ? start + size : null),
    );
  }
}
