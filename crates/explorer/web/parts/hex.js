// A hex view that reads and draws only the rows on screen.
//
// The bits of one value may lie far apart, as they do in BYTE_STREAM_SPLIT. The view then folds: it
// draws just the rows that hold them, until it is next scrolled.

/** @import { Range } from "../model.js" */
/** @import { Readout } from "./readout.js" */
import { fill, h, shaped, whenShown } from "../dom.js";
import { clamp, length, overlap } from "../format.js";
import { isChord } from "../keyboard.js";
import { failure } from "./blocks.js";
import { ByteStore } from "./byte-store.js";
import { bitsOf, bytesOf } from "./readout.js";

/** The bytes in a row. */
const WIDTH = 16;
/** The height of a row in pixels. */
const ROW = 20;
/** Browsers cap an element's height, so past this many rows the scroll bar is scaled down. */
const TALLEST = 200_000;

/**
 * @typedef {object} Options
 * @property {string} label
 * @property {Range} bytes The positions that exist.
 * @property {(start: number, count: number) => Promise<Uint8Array>} read
 * @property {number} rows The most that show at once.
 * @property {Readout} readout Where the bits that are lit are spelled out.
 * @property {number} [origin] Added to a position to give the offset that is shown.
 * @property {(at: number) => string | undefined} [tint] The class of a byte.
 */

export class Hex {
  /** Told of the byte under the pointer or the cursor, or of none. @type {(at: ?number) => void} */
  onPoint = () => {};
  /** Told of a byte that is clicked or entered. @type {(at: number) => void} */
  onPick = () => {};
  /** The row that the view is scrolled to. */
  top = 0;

  #options;
  #store;
  #totalRows;
  /** @type {?number} */
  #cursor = null;
  /** @type {Range[]} In bits. */
  #lit = [];
  /** @type {?number[]} The rows that are drawn in place of those from the top. */
  #folded = null;
  /** @type {?number[]} The rows that are drawn while something elsewhere is pointed at. */
  #preview = null;
  /** The scroll position that stands for the top row. */
  #scrolled = 0;
  /** @type {Map<number, HTMLElement[]>} The digits and the character of each byte on screen. */
  #cells = new Map();
  /** The rows on screen, joined by commas. */
  #drawn = "";
  #screen = h("div", "hex-screen");
  #scroller;

  /** @param {Options} options */
  constructor(options) {
    this.#totalRows = Math.ceil(length(options.bytes) / WIDTH);
    this.#options = { ...options, rows: clamp(this.#totalRows, 1, options.rows) };
    this.#store = new ByteStore(options.bytes, options.read);
    const attributes = { tabindex: 0, role: "application", "aria-label": options.label };
    const track = h("div", "hex-track", this.#screen);
    this.#scroller = h("div", { class: "hex", "data-key": options.label, ...attributes }, track);
    const total = Math.min(this.#totalRows, TALLEST);
    shaped(this.#scroller, { row: ROW, rows: this.#options.rows, total });
    this.element = h("div", { class: "card", "aria-busy": "true" }, this.#scroller);
    this.#listen();
    whenShown(this.element, () => this.#scrollTo(this.top));
  }

  /** Lights up `bits`, and says what they are. @param {Range[]} bits @param {string} label @param {number} [at] The byte pointed at. */
  light(bits, label, at) {
    const { readout, origin = 0 } = this.#options;
    this.#lit = bits;
    this.#paint();
    readout.show({ label, bits, at, origin, store: this.#store });
  }

  /** Scrolls until the byte shows, and puts the cursor on it. @param {number} at */
  reveal(at) {
    const { rows, bytes } = this.#options;
    this.#cursor = clamp(at, bytes.start, bytes.end - 1);
    const row = this.#rowOf(this.#cursor);
    if (this.#restingRows().includes(row)) this.#draw();
    else if (row === this.top + rows) this.#scrollTo(this.top + 1);
    else if (row === this.top - 1) this.#scrollTo(row);
    else this.#scrollTo(row - Math.floor(rows / 4));
  }

  /** Scrolls or folds until all pieces of `bits` show. @param {Range[]} bits */
  revealAll(bits) {
    if (bits.length === 0) return;
    this.#preview = null;
    this.#cursor = bytesOf(bits[0]).start;
    const rows = this.#rowsFor(bits) ?? this.#restingRows();
    this.#scrollTo(rows[0], isUnbroken(rows) && rows.length === this.#options.rows ? null : rows);
  }

  /** Shows all pieces of `bits` for now. With none, it shows what it did before. @param {Range[]} bits */
  preview(bits) {
    this.#preview = this.#rowsFor(bits);
    this.#draw();
  }

  /** The rows to draw so that `bits` show. None, if they show already. @param {Range[]} bits */
  #rowsFor(bits) {
    const { rows } = this.#options;
    const share = Math.max(Math.floor(rows / bits.length), 1);
    const ofPieces = bits.map(bytesOf).flatMap(({ start, end }) => {
      const first = this.#rowOf(start);
      return rowsFrom(first, Math.min(this.#rowOf(end - 1) - first + 1, share));
    });
    const needed = [...new Set(ofPieces)].sort((a, b) => a - b).slice(0, rows);
    const resting = this.#restingRows();
    if (needed.every((row) => resting.includes(row))) return null;

    const spare = rows - (needed[needed.length - 1] - needed[0] + 1);
    if (spare < 0) return needed;
    return rowsFrom(clamp(needed[0] - Math.floor(spare / 4), 0, this.#totalRows - rows), rows);
  }

  #restingRows() {
    return this.#folded ?? rowsFrom(this.top, Math.min(this.#options.rows, this.#totalRows));
  }

  /** @param {number} at */
  #rowOf(at) {
    return Math.floor((at - this.#options.bytes.start) / WIDTH);
  }

  #listen() {
    /** @param {Event} event */
    const byteOf = ({ target }) =>
      target instanceof HTMLElement && target.dataset.at ? Number(target.dataset.at) : null;
    this.#screen.addEventListener("mouseover", (event) => this.onPoint(byteOf(event)));
    this.#screen.addEventListener("mouseleave", () => this.onPoint(null));
    this.#screen.addEventListener("click", (event) => {
      const at = byteOf(event);
      if (at === null) return;
      this.#cursor = at;
      this.onPick(at);
    });
    this.#scroller.addEventListener("scroll", () => {
      if (this.#scroller.scrollTop === this.#scrolled) return;
      this.#scrolled = this.#scroller.scrollTop;
      this.top = Math.round(this.#scrolled / this.#pixelsPerRow());
      this.#folded = null;
      this.#draw();
    });
    if (this.#totalRows > TALLEST) {
      this.#scroller.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
    }
    this.#scroller.addEventListener("keydown", (event) => this.#press(event));
  }

  /** The wheel moves by rows, however many a pixel of the scroll bar stands for. @param {WheelEvent} event */
  #roll(event) {
    event.preventDefault();
    this.#scrollTo(this.top + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / ROW));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { rows, bytes } = this.#options;
    /** @type {Record<string, number>} */
    const steps = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -WIDTH,
      ArrowDown: WIDTH,
      PageUp: -rows * WIDTH,
      PageDown: rows * WIDTH,
      Home: -Infinity,
      End: Infinity,
      Enter: 0,
    };
    if (isChord(event) || !(event.key in steps)) return;
    event.preventDefault();
    const at = this.#cursor ?? bytes.start + this.top * WIDTH;
    const next = clamp(at + steps[event.key], bytes.start, bytes.end - 1);
    this.#preview = null;
    this.reveal(next);
    if (event.key === "Enter") this.onPick(next);
    else this.onPoint(next);
  }

  #pixelsPerRow() {
    const { rows } = this.#options;
    return this.#totalRows > TALLEST ? (ROW * (TALLEST - rows)) / (this.#totalRows - rows) : ROW;
  }

  /** @param {number} row @param {?number[]} [folded] */
  #scrollTo(row, folded = null) {
    this.top = clamp(row, 0, this.#totalRows - this.#options.rows);
    this.#folded = folded;
    this.#scroller.scrollTop = this.top * this.#pixelsPerRow();
    this.#scrolled = this.#scroller.scrollTop;
    this.#draw();
  }

  #draw() {
    const rows = (this.#preview ?? this.#restingRows()).filter((row) => row < this.#totalRows);
    const starts = rows.map((row) => this.#options.bytes.start + row * WIDTH);
    if (!this.#store.has(starts)) {
      this.#loadAndDraw(starts);
      return;
    }
    if (this.#drawn !== rows.join()) {
      this.#drawn = rows.join();
      this.#cells.clear();
      const followsGap = (/** @type {number} */ at) => at > 0 && rows[at] > rows[at - 1] + 1;
      const lines = starts.map((start, at) => this.#line(start, followsGap(at)));
      fill(this.#screen, lines);
    }
    this.#paint();
    this.element.ariaBusy = "false";
  }

  /** @param {number[]} starts */
  async #loadAndDraw(starts) {
    this.element.ariaBusy = "true";
    try {
      await this.#store.load(starts);
      this.#draw();
    } catch (error) {
      this.#drawn = "";
      fill(this.#screen, failure(error));
      this.element.ariaBusy = "false";
    }
  }

  /** @param {number} start @param {boolean} followsGap */
  #line(start, followsGap) {
    const { bytes, origin = 0 } = this.#options;
    const count = Math.min(WIDTH, bytes.end - start);
    const cells = Array.from({ length: count }, (_, at) => this.#cell(start + at));
    const offset = String(origin + start).padStart(String(origin + bytes.end).length);
    const codes = cells.map(([code]) => code);
    const characters = cells.map(([, character]) => character);
    return h(
      "div",
      { class: followsGap && "after-gap" },
      h("span", "offset", offset),
      h("span", "codes", codes),
      h("span", "characters", characters),
    );
  }

  /** The digits and the character of one byte. @param {number} at */
  #cell(at) {
    const byte = this.#store.get(at) ?? 0;
    const attributes = { "data-at": at, class: this.#options.tint?.(at) };
    const character = byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·";
    const code = byte.toString(16).padStart(2, "0");
    const pair = [h("span", attributes, code), h("span", attributes, character)];
    for (const cell of pair) cell.classList.toggle("zero", byte === 0);
    this.#cells.set(at, pair);
    return pair;
  }

  #paint() {
    for (const [at, pair] of this.#cells) {
      const own = bitsOf({ start: at, end: at + 1 });
      const isLit = this.#lit.some((bits) => overlap(bits, own));
      for (const cell of pair) cell.classList.toggle("lit", isLit);
      pair[0].classList.toggle("at", at === this.#cursor);
    }
  }
}

/** @param {number} first @param {number} count */
function rowsFrom(first, count) {
  return Array.from({ length: count }, (_, at) => first + at);
}

/** @param {number[]} rows In order. */
function isUnbroken(rows) {
  return rows.every((row, at) => row === rows[0] + at);
}
