// Ties things on the page to their bits in a hex view, both ways.

/** @import { Range } from "../model.js" */
/** @import { Hex } from "./hex.js" */
import { reveal } from "../dom.js";
import { length, overlap } from "../format.js";
import { bitsOf } from "./hex.js";

/**
 * @typedef {object} Thing
 * @property {HTMLElement} element
 * @property {Range[]} bits
 * @property {string} label
 * @property {number} [entry] The entry of a page that it is a level or the value of.
 */

export class Lights {
  /** Told of what is clicked or focused. @type {(thing: Thing) => void} */
  onChoose = () => {};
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
    element.addEventListener("mouseenter", () => this.#showThing(thing));
    element.addEventListener("mouseleave", () => this.#rest());
    for (const event of ["focus", "click"]) {
      element.addEventListener(event, () => {
        this.choose(thing);
        this.onChoose(thing);
      });
    }
    return element;
  }

  /** @param {Thing} thing */
  choose(thing) {
    if (thing.bits.length) this.#hex.reveal(Math.floor(thing.bits[0].start / 8));
    const holder = this.#holders(thing).at(-1);
    if (holder) reveal(holder.element);
    this.#rest = () => this.#showThing(thing);
    this.#rest();
  }

  /** Chooses an entry by its value, or else by its last level. @param {number} entry */
  chooseEntry(entry) {
    const thing = this.#things.findLast((it) => it.entry === entry);
    if (!thing) return;
    this.choose(thing);
    reveal(thing.element);
  }

  /** Chooses a byte, and returns what holds it. @param {number} at */
  pick(at) {
    this.#hex.reveal(at);
    this.#rest = () => void this.#showByte(at);
    const things = this.#showByte(at);
    const firstEntry = things.find((it) => it.entry !== undefined);
    const innermost = things.findLast((it) => it.entry === undefined);
    for (const thing of [innermost, firstEntry]) if (thing) reveal(thing.element);
    return things;
  }

  /** The runs and blocks that hold a level or a value, outermost first. @param {Thing} thing */
  #holders({ entry, bits }) {
    const parts = this.#things.filter((it) => entry !== undefined && it.entry === undefined);
    return parts.filter((part) => bits.some((own) => overlap(part.bits[0], own)));
  }

  /** @param {Thing} thing */
  #showThing(thing) {
    this.#show([thing, ...this.#holders(thing)], thing.bits, thing.label);
  }

  /** The smallest thing that holds the byte lights up all its bits. @param {number} at */
  #showByte(at) {
    const byte = bitsOf({ start: at, end: at + 1 });
    const things = this.#things.filter((it) => it.bits.some((bits) => overlap(bits, byte)));
    const entries = things.filter((it) => it.entry !== undefined);
    const weight = (/** @type {Thing} */ it) =>
      it.bits.reduce((sum, bits) => sum + length(bits), 0);
    const smallest = things.toReversed().toSorted((a, b) => weight(a) - weight(b))[0];
    if (entries.length) {
      const others = entries.length > 1 ? `, and ${entries.length - 1} more` : "";
      this.#show(
        things,
        entries.flatMap((it) => it.bits),
        entries[0].label + others,
        at,
      );
    } else {
      this.#show(things, smallest?.bits ?? [byte], smallest?.label ?? "", at);
    }
    return things;
  }

  /** @param {Thing[]} things @param {Range[]} bits @param {string} label @param {number} [at] */
  #show(things, bits, label, at) {
    const lit = new Set(things);
    for (const thing of this.#things) thing.element.classList.toggle("lit", lit.has(thing));
    this.#hex.light(bits, label, at);
  }
}
