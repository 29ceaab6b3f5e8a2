// The footer, field by field, beside its bytes. The address holds the path to the chosen field.

/** @import { Child } from "../dom.js" */
/** @import { ThriftNode } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, reader } from "../api.js";
import { h, reveal, shaped, whenShown } from "../dom.js";
import { count } from "../format.js";
import { roving } from "../keyboard.js";
import { section } from "../parts/blocks.js";
import { Hex } from "../parts/hex.js";
import { Lights } from "../parts/lights.js";
import { Readout, bitsOf } from "../parts/readout.js";
import { fileMap } from "../parts/strip.js";
import { Paging } from "../parts/table.js";
import { treeLine } from "../parts/tree.js";
import { address } from "../place.js";

const SHOWN = 50;

/** @param {Place} place */
export async function footer(place) {
  const path = place.text("path").split(".").filter(Boolean).map(Number);
  const pagings = [...path, 0].map(
    (child, depth) => new Paging(place, `from${depth}`, SHOWN, child),
  );
  const levels = await Promise.all(
    pagings.map(({ range }, depth) =>
      ask("footer", { path: path.slice(0, depth).join("."), ...range }),
    ),
  );
  const root = levels[0];
  const chosen = levels[path.length];
  const readout = new Readout();
  const hex = new Hex({
    label: "Bytes of the footer",
    bytes: root.bytes,
    read: (start, count) => reader("footer-bytes")(start - root.bytes.start, count),
    rows: 26,
    readout,
  });
  const lights = new Lights(hex);
  lights.onPick = async (at) => {
    location.hash = address("footer", {
      path: (await ask("footer-path", { at })).join("."),
      byte: at,
    });
  };

  /** The fields of the node at this depth of the path, and of those below it. @param {number} depth @returns {Child} */
  const lines = (depth) => {
    const node = levels[depth];
    const paging = pagings[depth];
    const controls = paging.controls("elements", node.len);
    const children = node.children.map((child, at) => {
      const own = [...path.slice(0, depth), paging.range.start + at];
      const isOnPath = own[depth] === path[depth];
      // The lists that a field lies in stay where they are when it is opened or closed.
      const starts = pagings
        .slice(0, depth + 1)
        .map(({ name, range }) => [name, range.start || null]);
      const line = fieldLine(child, own, isOnPath, Object.fromEntries(starts), lights);
      return [line, isOnPath && lines(depth + 1)];
    });
    return [controls && shaped(controls, { depth }), children];
  };
  const tree = roving(h("div", { class: "card pane tree", "data-stays": true }, lines(0)));
  whenShown(tree, () => {
    const element = [...tree.querySelectorAll("a[aria-current]")].at(-1);
    if (!(element instanceof HTMLElement)) return;
    if (!tree.contains(document.activeElement)) reveal(element);
    const byte = place.number("byte");
    if (byte === undefined)
      lights.choose({ element, bits: [bitsOf(chosen.bytes)], label: chosen.name });
    else lights.pick(byte);
  });
  return [
    await fileMap({ bytes: chosen.bytes }),
    h(
      "div",
      "beside-hex",
      section(root.value, null, tree),
      section("Bytes", null, hex.element, readout.element),
    ),
  ];
}

/**
 * @param {ThriftNode} node
 * @param {number[]} path
 * @param {boolean} isOnPath
 * @param {import("../place.js").Params} starts Where the lists on the path start.
 * @param {Lights} lights
 */
function fieldLine({ name, subject, value, bytes, link, len }, path, isOnPath, starts, lights) {
  const target = isOnPath && len > 0 ? path.slice(0, -1) : path;
  const anchor = h("a", {
    href: address("footer", { path: target.join("."), ...starts }),
    "aria-current": isOnPath,
    "aria-expanded": len > 0 && String(isOnPath),
    "data-key": path.join("."),
  });
  const bits = bitsOf(bytes);
  const element = treeLine(anchor, { depth: path.length - 1, name, subject, text: value, bits });
  lights.add({ element, bits: [bits], label: `${name}: ${value}` });
  const follow = {
    href: address("bytes", { at: link }),
    "aria-label": `Go to byte ${count(link)}`,
  };
  return h(
    "div",
    "field",
    element,
    link !== null && h("a", { class: "follow", ...follow }, "go there ↗"),
  );
}
