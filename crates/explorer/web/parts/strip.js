// A stretch of the file drawn to scale: all of it, a row group, or a chunk.

/** @import { Finding, Range, Stretch, Strip } from "../model.js" */
import { ask } from "../api.js";
import { h, shaped, visible } from "../dom.js";
import { count, length, overlap, size, span, words } from "../format.js";
import { roving } from "../keyboard.js";
import { address, layoutAddress } from "../place.js";
import { value } from "./blocks.js";
import { findingAddress, knownFindings } from "./findings.js";

/** More marks than this could not be told apart. */
const MARKS = 200;

/** @type {Record<string, string>} */
const NUMBERED = { pages: "Row group", chunk: "Column", data: "Page", dictionary: "Page" };

/**
 * @typedef {object} Options
 * @property {number} [group] Draw this row group,
 * @property {number} [column] or this chunk of it.
 * @property {number} [chosen] The row group, column or page to single out.
 * @property {Range} [bytes] Or the bytes to single out.
 * @property {(numbers: Range) => boolean} [isSkipped]
 */

/** @param {Options} [options] */
export async function strip(options = {}) {
  const { group, column, chosen, isSkipped } = options;
  const drawn = await ask("strip", { group, column });
  const { bytes, stretches } = drawn;
  const current = stretches.find(
    ({ numbers }) => chosen !== undefined && numbers && overlap(numbers, one(chosen)),
  );
  const links = stretches.map((stretch) => {
    const { numbers, kind } = stretch;
    const name = title(stretch);
    const label = `${name}, ${size(length(stretch.bytes))} at ${count(stretch.bytes.start)}`;
    const attributes = {
      class: `stretch ${kind}`,
      href: target(stretch, options),
      title: label,
      "aria-label": label,
      "aria-current": stretch === current,
      "data-key": `${kind} at ${stretch.bytes.start}`,
    };
    const element = h(
      "a",
      attributes,
      h("span", {}, stretch.name === null ? name : value(stretch.name)),
    );
    element.classList.toggle("skipped", !!numbers && !!isSkipped?.(numbers));
    return shaped(element, extent(stretch.bytes, bytes));
  });
  const cursor = options.bytes && shaped(h("i", "cursor"), extent(options.bytes, bytes));
  const bar = h("div", "strip", roving(h("div", "stretches", links)), cursor);
  knownFindings()?.then((findings) => bar.append(marks(findings, drawn)));
  return {
    bar,
    /** What widens from the chosen stretch to the next strip. */
    funnel: current && shaped(h("div", "funnel"), extent(current.bytes, bytes)),
    kinds: new Set(stretches.map((it) => it.kind)),
  };
}

/** The strip of the whole file, with a key to its colours. @param {Options} [options] */
export async function fileMap(options) {
  const { bar, kinds } = await strip(options);
  return h("nav", { class: "map", "aria-label": "Map of the file" }, bar, legend(kinds));
}

/** @param {Iterable<string>} kinds */
export function legend(kinds) {
  /** @type {Record<string, string | null>} */
  const names = { pages: "Row group", chunk: "Column chunk", data: "Data page", trailer: null };
  const named = [...kinds].filter((kind) => names[kind] !== null);
  const keys = named.map((kind) => h("li", {}, h("i", kind), names[kind] ?? kindName(kind)));
  return h("ul", "legend", keys);
}

/** @param {string} kind */
export function kindName(kind) {
  return kind === "needs_key" ? "Needs its key" : words(kind);
}

/** @param {number} start */
function one(start) {
  return { start, end: start + 1 };
}

/** @param {Range} part @param {Range} whole */
function extent(part, whole) {
  const share = (/** @type {number} */ byte) =>
    Math.min(Math.max((byte - whole.start) / (length(whole) || 1), 0), 1);
  return { from: share(part.start), to: share(part.end) };
}

/** @param {Stretch} stretch */
function title({ kind, numbers, name }) {
  if (name !== null) return visible(name);
  if (!numbers || kind === "dictionary") return kindName(kind);
  return `${NUMBERED[kind]}${length(numbers) > 1 ? "s" : ""} ${span(numbers)}`;
}

/** Where a stretch stands for many things, this is their list. @param {Stretch} stretch @param {Options} options */
function target({ kind, bytes, numbers }, { group, column }) {
  if (kind === "footer") return address("footer");
  if (!numbers) return address("bytes", { at: bytes.start, length: length(bytes) });
  if (length(numbers) > 1) return address("layout", { group, column, from: numbers.start });
  return layoutAddress(...[group, column, numbers.start].filter((it) => it !== undefined));
}

/** One mark for each place that has findings, the gravest on top. @param {Finding[]} findings @param {Strip} strip */
function marks(findings, { bytes }) {
  /** @type {Map<number, HTMLElement>} */
  const slots = new Map();
  for (const finding of findings) {
    if (!finding.bytes || !overlap(finding.bytes, bytes)) continue;
    const { from, to } = extent(finding.bytes, bytes);
    const slot = Math.round((MARKS * (from + to)) / 2);
    if (slots.get(slot)?.classList.contains("error")) continue;
    const label = visible(`${words(finding.severity)}: ${finding.message}`);
    const attributes = { href: findingAddress(finding), title: label, "aria-label": label };
    slots.set(
      slot,
      shaped(h("a", { class: `mark ${finding.severity}`, ...attributes }), { from, to }),
    );
  }
  return roving(h("div", "marks", [...slots.values()]));
}
