// One page: its structure, its bytes and its entries, each lighting up the others.

/** @import { Anatomy, Part, ThriftNode } from "../model.js" */
import { ask, reader } from "../api.js";
import { h, whenShown } from "../dom.js";
import { contains, count, length, size, span, words } from "../format.js";
import { roving } from "../keyboard.js";
import { bytesLink, facts, later, problem, rowsLink, section, soon } from "../parts/blocks.js";
import { Hex } from "../parts/hex.js";
import { Lights } from "../parts/lights.js";
import { crcTag, rowFinder } from "../parts/pages.js";
import { Readout, bitsOf } from "../parts/readout.js";
import { Paging } from "../parts/table.js";
import { treeLine } from "../parts/tree.js";
import { Place } from "../place.js";
import { entryTable, hasRecords } from "./entries.js";
import { keyUses } from "./key-uses.js";

/** @typedef {{group: number, column: number, page: number}} PagePlace */

const ENTRIES_SHOWN = 50;
/** The parameters of the address that say what is lit. */
const NOTHING_CHOSEN = { entry: null, in: null, byte: null };

/** @param {Place} place @param {PagePlace} which */
export async function page(place, which) {
  const unchosen = new Place(place.with(NOTHING_CHOSEN));
  const paging = new Paging(unchosen, "from", ENTRIES_SHOWN, place.number("entry"));
  const [anatomy, leaves, { encrypted }] = await Promise.all([
    ask("page", { ...which, ...paging.range }),
    ask("leaves", { start: which.column, count: 1 }),
    ask("chunk", { group: which.group, column: which.column }),
  ]);
  const { page, header, compressed, parts } = anatomy;
  const [leaf] = leaves.items;
  const rows = rowFinder(which, [page], anatomy.first_row)(page);

  const readout = new Readout();
  const headerHex = headerView(anatomy, readout);
  const bodyHex = bodyView(anatomy, which, readout, compressed || encrypted);
  const lights = bodyLights(bodyHex, place, which, anatomy);
  const outline = h(
    "div",
    "card pane tree",
    fieldLines({ ...header, name: "header" }, 0, encrypted ? null : new Lights(headerHex)),
    parts.map((part) => partLines(part, [], lights)),
  );
  const bodyTitle = compressed ? "Body, decompressed" : encrypted ? "Body, decrypted" : "Body";
  const key = place.number("uses");
  const entries =
    key === undefined
      ? section(
          "Entries",
          paging.controls("entries", page.entries),
          entryTable(anatomy, { which, leaf, lights, rows }),
        )
      : later(keyUses(place, which, key), "Going through the chunk…");
  return [
    facts({
      Type: words(page.kind),
      Encoding: page.encoding,
      Entries: count(page.entries),
      Rows: page.kind.startsWith("DATA_PAGE") && soon(rows.then((it) => rowsLink(it) ?? "unknown")),
      Stored: bytesLink(page.bytes),
      Body: size(page.size) + (compressed ? " decompressed" : ""),
      CRC: crcTag(page.crc),
    }),
    anatomy.problems.map(problem),
    h(
      "div",
      hasRecords(anatomy, leaf) ? "anatomy with-records" : "anatomy",
      section("Structure", null, roving(outline)),
      h(
        "div",
        "stack tight",
        section(encrypted ? "Header, encrypted" : "Header", null, headerHex.element),
        section(bodyTitle, null, bodyHex.element),
        readout.element,
      ),
      entries,
    ),
  ];
}

/** @param {Anatomy} anatomy @param {Readout} readout */
function headerView({ page }, readout) {
  const bytes = { start: page.bytes.start, end: page.body };
  return new Hex({ label: "Bytes of the header", bytes, read: reader("bytes"), rows: 3, readout });
}

/** @param {Anatomy} anatomy @param {PagePlace} which @param {Readout} readout @param {boolean} differs Whether the body is not as it is stored. */
function bodyView({ page, parts, body_size }, which, readout, differs) {
  return new Hex({
    label: "Bytes of the body",
    bytes: { start: 0, end: body_size },
    origin: differs ? 0 : page.body,
    read: reader("body", which),
    rows: 16,
    readout,
    tint: (at) => {
      const holder = parts.find(({ bits }) => contains(bits, 8 * at));
      return holder && sectionClass(holder.name);
    },
  });
}

/**
 * The lights of a page's body. What is chosen goes into the address, and a byte or a run whose first
 * entry is not listed leads on to that entry.
 * @param {Hex} hex @param {Place} place @param {PagePlace} which @param {Anatomy} anatomy
 */
function bodyLights(hex, place, which, anatomy) {
  const lights = new Lights(hex);
  const isListed = (/** @type {number} */ entry) =>
    anatomy.entries.some((it) => it.number === entry);
  /** @param {number} entry @param {import("../place.js").Params} choice */
  const turnTo = (entry, choice) =>
    place.with({ ...NOTHING_CHOSEN, uses: null, from: entry - (entry % ENTRIES_SHOWN), ...choice });
  // The list stays where it is, even when the entry that it was opened at is no longer chosen.
  const from = anatomy.entries[0]?.number || null;

  lights.onChoose = ({ entry, section }) => {
    const level = entry !== undefined && section !== "values" ? section : null;
    place.note({ ...NOTHING_CHOSEN, from, entry, in: level });
  };
  lights.onFollow = ({ entries, section }) => {
    if (!entries || length(entries) === 0 || isListed(entries.start)) return;
    location.hash = turnTo(entries.start, { entry: entries.start, in: section });
  };
  lights.onPick = async (at, things) => {
    place.note({ ...NOTHING_CHOSEN, from, byte: at });
    if (things.some((it) => it.entry !== undefined)) return;
    const holder = await ask("entry", { ...which, at }).catch(() => null);
    if (holder === null || isListed(holder) || !hex.element.isConnected) return;
    location.replace(turnTo(holder, { byte: at }));
  };
  whenShown(hex.element, () => {
    const byte = place.number("byte");
    const entry = place.number("entry");
    if (byte !== undefined) lights.pick(byte);
    else if (entry !== undefined) lights.chooseEntry(entry, place.text("in"));
  });
  return lights;
}

/** `repetition`, `definition` or `values`. @param {string} name The name of a section of the body. */
function sectionClass(name) {
  return name.split(" ")[0];
}

/** @param {ThriftNode} node @param {number} depth @param {?Lights} lights @returns {HTMLElement[]} */
function fieldLines({ name, value, bytes, children }, depth, lights) {
  const bits = bitsOf(bytes);
  const text = children.length ? null : value;
  const element = treeLine(h("button"), { depth, name, text, bits });
  lights?.add({ element, bits: [bits], label: `${name}: ${value}` });
  return [element, ...children.flatMap((child) => fieldLines(child, depth + 1, lights))];
}

/** @param {Part} part @param {string[]} within The names of the parts around it. @param {Lights} lights @returns {HTMLElement[]} */
function partLines(part, within, lights) {
  const { name, value, bits, values, entries } = part;
  const path = [...within, name];
  const depth = within.length;
  const section = sectionClass(path[0]);
  const noun = length(entries) === 1 ? "entry" : "entries";
  const held = depth > 0 && length(entries) > 0 ? `${noun} ${span(entries)}` : null;
  const text = value ?? held;
  const button = h("button", { class: depth === 0 && section });
  const element = treeLine(button, { depth, name, text, bits });
  const label = path.slice(-2).join(" › ") + (text === null ? "" : `: ${text}`);
  // A whole section holds every entry, so it singles none out.
  const members = depth > 0 ? { entries, stored: length(values) } : {};
  lights.add({ element, bits: [bits], label, section, ...members });
  return [element, ...part.parts.flatMap((inner) => partLines(inner, path, lights))];
}
