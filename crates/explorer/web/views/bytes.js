// The bytes of the file as they are stored, and what the chosen one belongs to.

/** @import { Spot } from "../model.js" */
/** @import { Place } from "../place.js" */
import { ask, file, reader } from "../api.js";
import { h, link } from "../dom.js";
import { contains, count, parseCount } from "../format.js";
import { bytesLink, facts, failure, section, textBox, value } from "../parts/blocks.js";
import { Hex } from "../parts/hex.js";
import { columnName } from "../parts/picker.js";
import { Readout, bitsOf } from "../parts/readout.js";
import { fileMap, kindName } from "../parts/strip.js";
import { address, layoutAddress } from "../place.js";

/** @param {Place} place */
export async function bytes(place) {
  const typed = place.text("at");
  const at = typed === "" ? 0 : (parseCount(typed) ?? NaN);
  const exists = at < file.size;
  const spot = exists && file.overview ? await ask("spot", { at }) : null;
  const chosen = { start: at, end: Math.min(at + (place.number("length") ?? 1), file.size) };

  const readout = new Readout();
  const hex = new Hex({
    label: "Bytes of the file",
    bytes: { start: 0, end: file.size },
    read: reader("bytes"),
    rows: 26,
    readout,
    tint: (byte) => (spot && contains(spot.bytes, byte) ? "values" : undefined),
  });
  hex.onPoint = (byte) => hex.light(exists ? [bitsOf(chosen)] : [], "", byte ?? undefined);
  hex.onPick = (byte) => location.replace(address("bytes", { at: byte, top: hex.top }));
  hex.top = place.number("top") ?? 0;
  if (exists) hex.reveal(at);
  hex.onPoint(null);

  const field = {
    label: "Offset",
    text: typed,
    example: "Offset, such as 4 or 0x1f",
    button: "Go",
  };
  const missing = `There is no byte ${typed}: the file has ${count(file.size)}, counted from 0.`;
  return [
    file.overview && (await fileMap({ bytes: exists ? chosen : undefined })),
    h(
      "div",
      "hex-first",
      section(
        "Bytes",
        textBox(field, (at) => address("bytes", { at: at.trim() })),
        hex.element,
        readout.element,
      ),
      exists
        ? spot && section(`Byte ${count(at)}`, null, await describe(spot, at))
        : failure(missing),
    ),
  ];
}

/** @param {Spot} spot @param {number} at */
async function describe({ kind, row_group, column, page, bytes }, at) {
  const path = kind === "footer" && (await ask("footer-path", { at })).join(".");
  const list = facts({
    "Belongs to":
      page === null
        ? kindName(kind)
        : link(layoutAddress(row_group, column, page), `Page ${count(page)}`),
    Field: path !== false && link(address("footer", { path, byte: at }), "Show it decoded"),
    Column:
      column !== null && link(layoutAddress(row_group, column), value(await columnName(column))),
    "Row group":
      row_group !== null && link(layoutAddress(row_group), `Row group ${count(row_group)}`),
    Stored: bytesLink(bytes),
  });
  list.classList.add("upright");
  return list;
}
