// Ties things on the page to their bits in a hex view, and runs to their entries, both ways.

/** @import { Range } from "../model.js" */
/** @import { Hex } from "./hex.js" */
import { reveal } from "../dom.js";
import { contains, count, length, overlap } from "../format.js";
import { bitsOf } from "./readout.js";

/**
 * A field, a part of a page, or an entry's level or value.
 * @typedef {object} Thing
 * @property {HTMLElement} element
 * @property {Range[]} bits
 * @property {string} label
 * @property {string} [section] Whether it is among a page's values, or one kind of its levels.
 * @property {number} [entry] The entry that it is a level or the value of.
 * @property {Range} [entries] The entries that it holds, if it is a run, a block or a section.
 * @property {number} [stored] How many levels or values those entries have in it.
 */

export class Lights {
  /** Told of what is clicked or focused. @type {(thing: Thing) => void} */
  onChoose = () => {};
  /** Told of what is clicked, once it has been chosen. @type {(thing: Thing) => void} */
  onFollow = () => {};
  /** Told of a byte that is clicked, and of what holds it. @type {(at: number, things: Thing[]) => void} */
  onPick = () => {};

  #hex;
  /** @type {Thing[]} */
  #things = [];
  /** Shows what was last chosen, when the pointer has left. */
  #rest = () => this.#show([], [], "");

  /** @param {Hex} hex */
  constructor(hex) {
    this.#hex = hex;
    hex.onPoint = (at) => (at === null ? this.#rest() : this.#showByte(at));
    hex.onPick = (at) => this.onPick(at, this.pick(at));
  }

  /** @param {Thing} thing */
  add(thing) {
    const { element } = thing;
    this.#things.push(thing);
    element.addEventListener("mouseenter", () => {
      this.#hex.preview(thing.bits);
      this.#showThing(thing);
    });
    element.addEventListener("mouseleave", () => {
      this.#hex.preview([]);
      this.#rest();
    });
    for (const event of ["focus", "click"]) {
      element.addEventListener(event, () => {
        this.choose(thing);
        this.onChoose(thing);
      });
    }
    element.addEventListener("click", () => this.onFollow(thing));
    return element;
  }

  /** Keeps `thing` lit, and brings its bytes and its run or its first entry into view. @param {Thing} thing */
  choose(thing) {
    for (const other of this.#things) other.element.classList.toggle("chosen", other === thing);
    this.#hex.revealAll(thing.bits);
    const partner = this.#holders(thing).findLast(holdsEntries) ?? this.#members(thing)[0];
    if (partner) reveal(partner.element);
    this.#rest = () => this.#showThing(thing);
    this.#rest();
  }

  /** Chooses an entry by its part in `section`, or else by its value or last level. @param {number} entry @param {string} section */
  chooseEntry(entry, section) {
    const things = this.#things.filter((it) => it.entry === entry);
    const thing = things.find((it) => it.section === section) ?? things.at(-1);
    if (!thing) return;
    this.choose(thing);
    reveal(thing.element);
  }

  /** Chooses a byte, and returns what holds it. @param {number} at */
  pick(at) {
    for (const thing of this.#things) thing.element.classList.remove("chosen");
    this.#hex.reveal(at);
    this.#rest = () => void this.#showByte(at);
    const things = this.#showByte(at);
    const firstEntry = things.find(isEntry);
    const innermost = things.findLast((it) => !isEntry(it));
    for (const thing of [innermost, firstEntry]) if (thing) reveal(thing.element);
    return things;
  }

  /** The parts that hold a level or a value, outermost first. @param {Thing} thing */
  #holders(thing) {
    if (!isEntry(thing)) return [];
    const hasItsBits = (/** @type {Thing} */ part) =>
      thing.bits.some((own) => overlap(part.bits[0], own));
    return this.#things.filter((it) => !isEntry(it) && (holds(it, thing) || hasItsBits(it)));
  }

  /** The levels or values on the page that a run or a block holds. @param {Thing} part */
  #members(part) {
    return this.#things.filter((it) => holds(part, it));
  }

  /** @param {Thing} thing */
  #showThing(thing) {
    const label = thing.bits.length ? thing.label : `${thing.label}, which takes no bits`;
    this.#show([thing, ...this.#holders(thing), ...this.#members(thing)], thing.bits, label);
  }

  /** Lights up the entries that use a byte, or else the smallest thing that holds it. @param {number} at */
  #showByte(at) {
    const byte = bitsOf({ start: at, end: at + 1 });
    const things = this.#things.filter((it) => it.bits.some((bits) => overlap(bits, byte)));
    const entries = things.filter(isEntry);
    const run = things.findLast(holdsEntries);
    if (entries.length > 0) {
      const bits = entries.flatMap((it) => it.bits);
      this.#show(things, bits, entries[0].label + others(entries, run), at);
      return things;
    }
    const smallest = things.toReversed().toSorted((a, b) => weight(a) - weight(b))[0];
    // A run's header belongs to all of its entries.
    const lit = run ? [...things, ...this.#members(run)] : things;
    this.#show(lit, smallest?.bits ?? [byte], smallest?.label ?? "", at);
    return things;
  }

  /** @param {Thing[]} things @param {Range[]} bits @param {string} label @param {number} [at] */
  #show(things, bits, label, at) {
    const lit = new Set(things);
    for (const thing of this.#things) thing.element.classList.toggle("lit", lit.has(thing));
    this.#hex.light(bits, label, at);
  }
}

/** @param {Thing} thing */
function isEntry(thing) {
  return thing.entry !== undefined;
}

/** @param {Thing} thing */
function holdsEntries({ entries }) {
  return entries !== undefined && length(entries) > 0;
}

/** This goes by numbers and not by bits, since at bit width 0 an entry has none. @param {Thing} part @param {Thing} thing */
function holds({ section, entries }, thing) {
  if (entries === undefined || thing.entry === undefined) return false;
  return section === thing.section && contains(entries, thing.entry);
}

/** @param {Thing} thing */
function weight({ bits }) {
  return bits.reduce((sum, piece) => sum + length(piece), 0);
}

/**
 * How many more entries use a byte than the first of those listed.
 * @param {Thing[]} entries
 * @param {Thing} [run] The innermost run or block that holds the byte.
 */
function others(entries, run) {
  if (entries.length < 2) return "";
  const [{ start }] = entries[0].bits;
  // Entries with the very same bits are a run of one value, which may go on beyond the list.
  const isRepeated = entries.every(({ bits }) => bits.length === 1 && bits[0].start === start);
  if (isRepeated && run?.stored) return `, and ${count(run.stored - 1)} more`;
  return `, and ${entries.length - 1} more of those listed`;
}
