// Bars for the cells of a table, and what bounds say of order.

/** @import { Bar, Range, SortKey, Sortedness, Statistics } from "../model.js" */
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
 * The columns of a table that show each item's bounds and nulls.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Statistics | null | undefined} of
 * @param {(?Bar)[]} [chart] Where each item's bounds lie, if they are of one column.
 * @returns {(Heading<T> | false)[]}
 */
export function boundsHeadings(items, of, chart) {
  /** @param {T} item */
  const range = (item) => {
    const ends = chart?.[items.indexOf(item)];
    return ends && bars([{ start: ends[0], end: ends[1] }], 1);
  };
  /** @param {T} item */
  const doubt = (item) => {
    const reason = of(item)?.doubt;
    return reason && h("span", { title: reason }, " ", tag("not trusted", "warn"));
  };
  const hasBounds = items.some((it) => of(it)?.min ?? of(it)?.max);
  return [
    hasBounds && ["Min", (it) => value(of(it)?.min?.text), chart ? "number bound" : "bound"],
    hasBounds && !!chart && ["Range", range, "grow"],
    hasBounds && ["Max", (it) => [value(of(it)?.max?.text), doubt(it)], "bound"],
    items.some((it) => of(it)) && ["Nulls", (it) => count(of(it)?.nulls), "number"],
  ];
}

/** Whether the row groups or the pages are in order. @param {Sortedness} order @param {"row group" | "page"} part */
export function sortedness({ verdict, at, reason }, part) {
  /** @param {string} edge */
  const inOrder = (edge) =>
    `Each ${part} lies ${edge} those before it. Bounds do not show the order within one.`;
  const verdicts = {
    ascending: [tag("sorted", "good"), inOrder("at or above")],
    descending: [tag("sorted, descending", "good"), inOrder("at or below")],
    unsorted: [
      tag("not sorted", "warn"),
      `The first ${part} with a value below an earlier one is ${count(at)}.`,
    ],
    unknown: [tag("cannot tell"), `The ${part}s do not show an order: ${reason}.`],
  };
  const [name, explanation] = verdicts[verdict];
  return h("p", "order", name, " ", explanation);
}

/** The order that a writer declares, such as `a ascending, nulls last`. @param {SortKey[]} keys */
export function sortKeys(keys) {
  return keys.map(({ name, descending, nulls_first }, at) => [
    at > 0 && "; then ",
    value(name),
    descending ? " descending" : " ascending",
    nulls_first ? ", nulls first" : ", nulls last",
  ]);
}
