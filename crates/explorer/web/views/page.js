// One page: its structure, its bytes and its entries, each lighting up the others.

/** @import { Anatomy, Part, ThriftNode } from "../model.js" */
import { ask, reader } from "../api.js";
import { h, whenShown } from "../dom.js";
import { count, length, size, span, words } from "../format.js";
import { roving } from "../keyboard.js";
import { bytesLink, facts, problem, section } from "../parts/blocks.js";
import { Hex, bitsOf } from "../parts/hex.js";
import { Lights } from "../parts/lights.js";
import { crcTag } from "../parts/pages.js";
import { Paging } from "../parts/table.js";
import { treeLine } from "../parts/tree.js";
import { Place } from "../place.js";
import { entryTable } from "./entries.js";

/** @param {Place} place @param {{group: number, column: number, page: number}} which */
export async function page(place, which) {
  const [entry, byte] = [place.number("entry"), place.number("byte")];
  const paging = new Paging(new Place(place.with({ entry: null, byte: null })), "from", 100, entry);
  const [anatomy, leaves, { encrypted }] = await Promise.all([
    ask("page", { ...which, ...paging.range }),
    ask("leaves", { start: which.column, count: 1 }),
    ask("chunk", { group: which.group, column: which.column }),
  ]);
  const { page, header, compressed, parts } = anatomy;
  const [headerHex, bodyHex] = hexViews(anatomy, which, compressed || encrypted);
  const [headerLights, bodyLights] = [new Lights(headerHex), new Lights(bodyHex)];

  bodyLights.onChoose = (thing) => place.note({ entry: thing.entry, byte: null });
  bodyLights.onPick = async (at, things) => {
    place.note({ entry: null, byte: at });
    if (things.some((it) => it.entry !== undefined)) return;
    // The byte may belong to an entry that is not among those shown.
    const holder = await ask("entry", { ...which, at }).catch(() => null);
    if (holder === null || anatomy.entries.some((it) => it.number === holder)) return;
    if (!bodyHex.element.isConnected) return;
    location.replace(
      place.with({ from: holder - (holder % paging.range.count), entry: null, byte: at }),
    );
  };
  whenShown(bodyHex.element, () => {
    if (byte !== undefined) bodyLights.pick(byte);
    else if (entry !== undefined) bodyLights.chooseEntry(entry);
  });

  const outline = h(
    "div",
    "card pane tree",
    fieldLines({ ...header, name: "header" }, 0, encrypted ? null : headerLights),
    parts.map((part) => partLines(part, [], bodyLights)),
  );
  return [
    facts({
      Type: words(page.kind),
      Encoding: page.encoding,
      Entries: count(page.entries),
      Rows: span(page.rows),
      Stored: bytesLink(page.bytes),
      Body: size(page.size) + (compressed ? " decompressed" : ""),
      CRC: crcTag(page.crc),
    }),
    anatomy.problems.map(problem),
    h(
      "div",
      "anatomy",
      section("Structure", null, roving(outline)),
      h(
        "div",
        "stack tight",
        section(encrypted ? "Header, encrypted" : "Header", null, headerHex.element),
        section(
          compressed ? "Body, decompressed" : encrypted ? "Body, decrypted" : "Body",
          null,
          bodyHex.element,
        ),
      ),
      section(
        "Entries",
        paging.controls("entries", page.entries),
        entryTable(anatomy, leaves.items[0], bodyLights),
      ),
    ),
  ];
}

/** @param {Anatomy} anatomy @param {import("../place.js").Params} which @param {boolean} differs Whether the body is not as it is stored. */
function hexViews({ page, parts, body_size }, which, differs) {
  const header = { start: page.bytes.start, end: page.body };
  return [
    new Hex({ label: "Bytes of the header", bytes: header, read: reader("bytes"), rows: 3 }),
    new Hex({
      label: "Bytes of the body",
      bytes: { start: 0, end: body_size },
      origin: differs ? 0 : page.body,
      read: reader("body", which),
      rows: 16,
      tint: (at) => tint(parts.find(({ bits }) => bits.start <= 8 * at && 8 * at < bits.end)),
    }),
  ];
}

/** The class of a section of the body: `repetition`, `definition` or `values`. @param {Part} [section] */
function tint(section) {
  return section?.name.split(" ")[0];
}

/** @param {ThriftNode} node @param {number} depth @param {?Lights} lights @returns {HTMLElement[]} */
function fieldLines({ name, value, bytes, children }, depth, lights) {
  const bits = bitsOf(bytes);
  const element = treeLine(h("button"), {
    depth,
    name,
    text: children.length ? null : value,
    bits,
  });
  lights?.add({ element, bits: [bits], label: `${name}: ${value}` });
  return [element, ...children.flatMap((child) => fieldLines(child, depth + 1, lights))];
}

/** @param {Part} part @param {string[]} within @param {Lights} lights @returns {HTMLElement[]} */
function partLines(part, within, lights) {
  const { name, value, bits, values } = part;
  const text = value ?? (length(values) > 0 && within.length > 0 ? `#${span(values)}` : null);
  const button = h("button", { class: within.length === 0 && tint(part) });
  const element = treeLine(button, { depth: within.length, name, text, bits });
  const path = [...within, name];
  lights.add({
    element,
    bits: [bits],
    label: path.slice(-2).join(" › ") + (value === null ? "" : `: ${value}`),
  });
  return [element, ...part.parts.flatMap((inner) => partLines(inner, path, lights))];
}
