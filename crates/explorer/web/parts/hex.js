// A hex view that reads and draws only the rows on screen.

/** @import { Range } from "../model.js" */
import { fill, h, shaped, whenShown } from "../dom.js";
import { count, length, overlap } from "../format.js";
import { isChord } from "../keyboard.js";
import { failure } from "./blocks.js";

const WIDTH = 16;
/** The height of a row in pixels. */
const ROW = 20;
/** Browsers cap an element's height, so past this many rows the scroll bar is scaled down. */
const TALLEST = 200_000;
const BLOCK = 1 << 14;

/**
 * @typedef {object} Options
 * @property {string} label
 * @property {Range} bytes The positions that exist.
 * @property {(start: number, count: number) => Promise<Uint8Array>} read
 * @property {number} rows The most that show at once.
 * @property {number} [origin] Added to a position to give the offset that is shown.
 * @property {(at: number) => string | undefined} [tint] The class of a byte.
 */

export class Hex {
  /** Told of the byte under the pointer or the cursor, or of none. @type {(at: ?number) => void} */
  onPoint = () => {};
  /** Told of a byte that is clicked or entered. @type {(at: number) => void} */
  onPick = () => {};
  /** The first row on screen. */
  top = 0;

  #options;
  #total;
  /** @type {?number} */
  #cursor = null;
  /** @type {Range[]} In bits. */
  #lit = [];
  /** @type {{at: ?number, text: string}} */
  #caption = { at: null, text: "" };
  /** @type {{start: number, bytes: Uint8Array}} */
  #held = { start: 0, bytes: new Uint8Array() };
  #reading = false;
  /** The scroll position that stands for the top row. */
  #scrolled = 0;
  /** @type {Map<number, HTMLElement[]>} The digits and the character of each byte on screen. */
  #cells = new Map();
  #screen = h("div", "hex-screen");
  #readout = h("div", { class: "readout", "aria-live": "polite" });
  #scroller;

  /** @param {Options} options */
  constructor(options) {
    this.#total = Math.ceil(length(options.bytes) / WIDTH);
    this.#options = { ...options, rows: Math.max(Math.min(options.rows, this.#total), 1) };
    const attributes = { tabindex: 0, role: "application", "aria-label": options.label };
    const track = h("div", "hex-track", this.#screen);
    this.#scroller = h("div", { class: "hex", "data-key": options.label, ...attributes }, track);
    shaped(this.#scroller, {
      row: ROW,
      rows: this.#options.rows,
      total: Math.min(this.#total, TALLEST),
    });
    this.element = h("div", { class: "card", "aria-busy": "true" }, this.#scroller, this.#readout);
    this.#listen();
    whenShown(this.element, () => this.#scrollTo(this.top));
  }

  /** Lights up `bits`, and says what they are. @param {Range[]} bits @param {string} text @param {number} [at] The byte to spell out. */
  light(bits, text, at) {
    this.#lit = bits;
    this.#caption = { text, at: at ?? (bits.length ? Math.floor(bits[0].start / 8) : null) };
    this.#paint();
  }

  /** Scrolls until the byte shows, and puts the cursor on it. @param {number} at */
  reveal(at) {
    const { rows, bytes } = this.#options;
    const row = Math.floor((at - bytes.start) / WIDTH);
    this.#cursor = Math.min(Math.max(at, bytes.start), bytes.end - 1);
    if (row === this.top + rows) this.#scrollTo(this.top + 1);
    else if (row === this.top - 1) this.#scrollTo(row);
    else if (row < this.top || row > this.top + rows) this.#scrollTo(row - Math.floor(rows / 4));
    else this.#paint();
  }

  #listen() {
    /** @param {Event} event */
    const byteOf = ({ target }) =>
      target instanceof HTMLElement && target.dataset.at ? Number(target.dataset.at) : null;
    this.#screen.addEventListener("mouseover", (event) => this.onPoint(byteOf(event)));
    this.#screen.addEventListener("mouseleave", () => this.onPoint(null));
    this.#screen.addEventListener("click", (event) => {
      const at = byteOf(event);
      if (at !== null) this.onPick((this.#cursor = at));
    });
    this.#scroller.addEventListener("scroll", () => {
      if (this.#scroller.scrollTop === this.#scrolled) return;
      this.#scrolled = this.#scroller.scrollTop;
      this.top = Math.round(this.#scrolled / this.#pixelsPerRow());
      this.#draw();
    });
    if (this.#total > TALLEST) {
      /** The wheel still moves by rows, however many a pixel stands for. @param {WheelEvent} event */
      const roll = (event) => {
        event.preventDefault();
        this.#scrollTo(
          this.top + Math.sign(event.deltaY) * Math.ceil(Math.abs(event.deltaY) / ROW),
        );
      };
      this.#scroller.addEventListener("wheel", roll, { passive: false });
    }
    this.#scroller.addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { rows, bytes } = this.#options;
    const at = this.#cursor ?? bytes.start + this.top * WIDTH;
    /** @type {Record<string, number>} */
    const steps = {
      ...{ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -WIDTH, ArrowDown: WIDTH, Enter: 0 },
      ...{ PageUp: -rows * WIDTH, PageDown: rows * WIDTH, Home: -Infinity, End: Infinity },
    };
    if (isChord(event) || !(event.key in steps)) return;
    event.preventDefault();
    const next = Math.min(Math.max(at + steps[event.key], bytes.start), bytes.end - 1);
    this.reveal(next);
    if (event.key === "Enter") this.onPick(next);
    else this.onPoint(next);
  }

  #pixelsPerRow() {
    const { rows } = this.#options;
    return this.#total > TALLEST ? (ROW * (TALLEST - rows)) / (this.#total - rows) : ROW;
  }

  /** @param {number} row */
  #scrollTo(row) {
    this.top = Math.max(Math.min(row, this.#total - this.#options.rows), 0);
    this.#scroller.scrollTop = this.top * this.#pixelsPerRow();
    this.#scrolled = this.#scroller.scrollTop;
    this.#draw();
  }

  #draw() {
    const { rows, bytes, origin = 0 } = this.#options;
    const start = bytes.start + Math.max(this.top, 0) * WIDTH;
    const end = Math.min(start + rows * WIDTH, bytes.end);
    if (start < end && (start < this.#held.start || this.#byte(end - 1) === undefined)) {
      return void this.#read(Math.max(start - BLOCK / 2, bytes.start));
    }
    this.#cells.clear();
    const digits = String(origin + bytes.end).length;
    const lines = [];
    for (let first = start; first < end; first += WIDTH) {
      const length = Math.min(WIDTH, end - first);
      const cells = Array.from({ length }, (_, at) => this.#cell(first + at));
      const offset = h("span", "offset", String(origin + first).padStart(digits));
      const [codes, text] = [0, 1].map((side) => cells.map((pair) => pair[side]));
      lines.push(h("div", {}, offset, h("span", "codes", codes), h("span", "characters", text)));
    }
    fill(this.#screen, lines);
    this.#paint();
    this.element.ariaBusy = "false";
  }

  /** @param {number} start */
  async #read(start) {
    if (this.#reading) return;
    this.#reading = true;
    this.element.ariaBusy = "true";
    try {
      const wanted = Math.min(BLOCK, this.#options.bytes.end - start);
      this.#held = { start, bytes: await this.#options.read(start, wanted) };
      if (this.#held.bytes.length < wanted) throw new Error("These bytes are not in the file.");
      this.#reading = false;
      this.#draw();
    } catch (error) {
      this.#reading = false;
      fill(this.#screen, failure(error));
      this.element.ariaBusy = "false";
    }
  }

  /** @param {number} at @returns {number | undefined} */
  #byte(at) {
    return this.#held.bytes[at - this.#held.start];
  }

  /** @param {number} at */
  #cell(at) {
    const byte = this.#byte(at) ?? 0;
    const attributes = { "data-at": at, class: this.#options.tint?.(at) };
    const character = byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·";
    const pair = [byte.toString(16).padStart(2, "0"), character].map((it) =>
      h("span", attributes, it),
    );
    pair.forEach((cell) => cell.classList.toggle("zero", byte === 0));
    this.#cells.set(at, pair);
    return pair;
  }

  /** @param {number} bit @param {number} bits */
  #isLit(bit, bits) {
    return this.#lit.some((range) => overlap(range, { start: bit, end: bit + bits }));
  }

  #paint() {
    for (const [at, pair] of this.#cells) {
      for (const cell of pair) cell.classList.toggle("lit", this.#isLit(8 * at, 8));
      pair[0].classList.toggle("at", at === this.#cursor);
    }
    const { at, text } = this.#caption;
    const byte = at === null ? undefined : this.#byte(at);
    if (at === null || byte === undefined) return fill(this.#readout, h("bdi", {}, text));
    const bits = [7, 6, 5, 4, 3, 2, 1, 0].map((bit) =>
      h("span", { class: this.#isLit(8 * at + bit, 1) && "lit" }, (byte >> bit) & 1),
    );
    const offset = h("span", "muted", `byte ${count((this.#options.origin ?? 0) + at)}`);
    fill(this.#readout, offset, h("span", "bits", bits), h("bdi", { title: text }, text));
  }
}

/** @param {Range} bytes */
export function bitsOf({ start, end }) {
  return { start: 8 * start, end: 8 * end };
}
