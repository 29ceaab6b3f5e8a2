// Bars for the cells of a table.

/** @import { Range, Scalar, Statistics } from "../model.js" */
/** @import { Heading } from "./table.js" */
import { h, shaped } from "../dom.js";
import { count } from "../format.js";
import { tag, value } from "./blocks.js";

/** Stretches of a track that runs from 0 to `whole`. @param {Range[]} ranges @param {number} whole */
export function bars(ranges, whole) {
  const parts = ranges.map(({ start, end }) =>
    shaped(h("i"), { from: start / (whole || 1), to: end / (whole || 1) }),
  );
  return h("div", { class: "bars", "aria-hidden": "true" }, parts);
}

/** @param {number} part @param {number} whole */
export function bar(part, whole) {
  return bars(part > 0 ? [{ start: 0, end: part }] : [], whole);
}

/**
 * Where each bound lies from 0 to 1: to scale if numbers tell them apart, else by their order.
 * @param {Scalar[]} bounds
 * @returns {(bound: Scalar) => number}
 */
function axis(bounds) {
  const numbers = bounds.flatMap((it) => it.number ?? []);
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  if (low < high) {
    // Halved, so that the widest range of doubles does not overflow. An infinity has no number.
    return ({ number, text }) =>
      ((number ?? (text.startsWith("-") ? low : high)) / 2 - low / 2) / (high / 2 - low / 2);
  }
  const texts = [...new Set(bounds.map((it) => it.text))].sort();
  if (low < 0) texts.reverse();
  return ({ text }) => (texts.length > 1 ? texts.indexOf(text) / (texts.length - 1) : 0.5);
}

/**
 * The columns of a table that show each item's bounds and nulls.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Statistics | null | undefined} of
 * @param {boolean} [charted] Whether they are bounds of one column, which can share an axis.
 * @returns {(Heading<T> | false)[]}
 */
export function boundsHeadings(items, of, charted = true) {
  const bounds = items.flatMap((it) => [of(it)?.min ?? [], of(it)?.max ?? []].flat());
  const at = axis(bounds);
  /** @param {T} item */
  const range = (item) => {
    const { min, max } = of(item) ?? {};
    return min && max && bars([{ start: at(min), end: at(max) }], 1);
  };
  /** @param {T} item */
  const doubt = (item) => {
    const reason = of(item)?.doubt;
    return reason && h("span", { title: reason }, " ", tag("not trusted", "warn"));
  };
  const any = bounds.length > 0;
  return [
    any && ["Min", (it) => value(of(it)?.min?.text), charted ? "number bound" : "bound"],
    any && charted && ["Range", range, "grow"],
    any && ["Max", (it) => [value(of(it)?.max?.text), doubt(it)], "bound"],
    items.some((it) => of(it)) && ["Nulls", (it) => count(of(it)?.nulls), "number"],
  ];
}
