// Numbers and names as people read them.

/** @import { Range } from "./model.js" */

const GROUPED = new Intl.NumberFormat("en");

/** An integer with all its digits. @param {number | string | null | undefined} number */
export function count(number) {
  return number === null || number === undefined ? "" : GROUPED.format(BigInt(number));
}

/**
 * The whole number of 0 or more that someone has typed: `1200`, `1,200`, `1 200`, `1.2e3` or `0x4b0`.
 * Anything else gives `undefined`, and so does `1.200`, which people mean in two ways.
 * @param {string} typed
 */
export function parseCount(typed) {
  const text = typed.trim();
  const isGrouped = /^\d{1,3}([,_'\s]\d{3})+$/.test(text);
  const isPlain = /^(\+?\d+|\d+(\.\d+)?e\+?\d+|0x[\da-f]+)$/i.test(text);
  if (!isGrouped && !isPlain) return undefined;
  const number = Number(isGrouped ? text.replace(/\D/g, "") : text);
  if (number > Number.MAX_SAFE_INTEGER) return Number.MAX_SAFE_INTEGER;
  return Number.isInteger(number) ? number : undefined;
}

/** `low` wins if it is above `high`. @param {number} number @param {number} low @param {number} high */
export function clamp(number, low, high) {
  return Math.max(Math.min(number, high), low);
}

/** @param {number} number @param {string} noun */
export function plural(number, noun) {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {number} bytes */
export function size(bytes) {
  if (bytes < 10_000) return `${count(bytes)} B`;
  const units = ["kB", "MB", "GB", "TB", "PB", "EB"];
  const power = Math.floor(Math.log10(bytes * 1.0005) / 3);
  return `${(bytes / 1000 ** power).toPrecision(3)} ${units[power - 1]}`;
}

/** @param {number} part @param {number} whole */
export function percent(part, whole) {
  const share = whole > 0 ? (100 * part) / whole : 0;
  return share > 0 && share < 0.1 ? "<0.1%" : `${share.toFixed(1)}%`;
}

/** @param {number} before @param {number} after */
export function ratio(before, after) {
  return after > 0 ? `${(before / after).toFixed(2)}×` : "";
}

/** @param {Range} range */
export function length(range) {
  return range.end - range.start;
}

/** The first and the last number of a range. @param {?Range} range */
export function span(range) {
  if (!range || length(range) <= 0) return "";
  if (length(range) === 1) return count(range.start);
  return `${count(range.start)}–${count(String(BigInt(range.end) - 1n))}`;
}

/** @param {Range} range @param {number} number */
export function contains({ start, end }, number) {
  return start <= number && number < end;
}

/** @param {Range} a @param {Range} b */
export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

/** `DATA_PAGE` or `column_index`, as a phrase that can start a sentence. @param {string} name */
export function words(name) {
  return name[0].toUpperCase() + name.slice(1).toLowerCase().replaceAll("_", " ");
}
