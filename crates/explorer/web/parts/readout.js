// The line under a hex view: what is lit, and every bit of the bytes that it touches.

/** @import { Range } from "../model.js" */
/** @import { ByteStore } from "./byte-store.js" */
import { fill, h, isolated } from "../dom.js";
import { count, length, overlap, plural } from "../format.js";

/** The most bytes that are spelled out. */
const MOST_BYTES = 64;

/**
 * @typedef {object} Reading
 * @property {string} label What is lit.
 * @property {Range[]} bits
 * @property {number} [at] The byte that is pointed at.
 * @property {ByteStore} store
 * @property {number} origin Added to a position to give the offset that is shown.
 */

export class Readout {
  #caption = h("div", { class: "caption", "aria-live": "polite" });
  #bytes = h("div", "spelled");
  element = h("div", "card readout", this.#caption, this.#bytes);
  /** @type {?Reading} */
  #latest = null;

  /** @param {Reading} reading */
  async show(reading) {
    const { label, bits, at, store } = reading;
    this.#latest = reading;
    fill(this.#caption, isolated(label));

    const touched = bits.map(bytesOf);
    const total = touched.reduce((sum, bytes) => sum + length(bytes), 0);
    const first = [...new Set(touched.flatMap(firstPositions))].slice(0, MOST_BYTES);
    const isOnlyPointed = at !== undefined && !first.includes(at);
    const positions = isOnlyPointed ? [at] : first;
    if (!store.has(positions)) {
      fill(this.#bytes);
      this.element.ariaBusy = "true";
      // A failure is shown in the hex view.
      await store.load(positions).catch(() => {});
      if (this.#latest !== reading) return;
    }
    const isCut = !isOnlyPointed && first.length === MOST_BYTES && total > MOST_BYTES;
    fill(
      this.#bytes,
      positions.map((position) => spelled(position, reading)),
      isCut && h("span", "muted", `and ${plural(total - MOST_BYTES, "more byte")}`),
    );
    this.element.ariaBusy = "false";
  }
}

/** The bytes that some bits touch. @param {Range} bits */
export function bytesOf({ start, end }) {
  return { start: Math.floor(start / 8), end: Math.ceil(end / 8) };
}

/** @param {Range} bytes */
export function bitsOf({ start, end }) {
  return { start: 8 * start, end: 8 * end };
}

/** @param {Range} bytes */
function firstPositions(bytes) {
  return Array.from({ length: Math.min(length(bytes), MOST_BYTES) }, (_, at) => bytes.start + at);
}

/** One byte's offset above its bits, the most significant first. @param {number} at @param {Reading} reading */
function spelled(at, { bits, store, origin }) {
  const byte = store.get(at);
  if (byte === undefined) return null;
  const digits = [7, 6, 5, 4, 3, 2, 1, 0].map((bit) => {
    const own = { start: 8 * at + bit, end: 8 * at + bit + 1 };
    return h("span", { class: bits.some((lit) => overlap(lit, own)) && "lit" }, (byte >> bit) & 1);
  });
  return h("span", "byte", h("span", "muted", count(origin + at)), h("span", "bits", digits));
}
