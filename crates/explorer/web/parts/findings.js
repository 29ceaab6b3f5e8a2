// What `verify` found, shared by its view and by the maps.

/** @import { Finding } from "../model.js" */
import { ask, file } from "../api.js";
import { length } from "../format.js";
import { address, layoutAddress } from "../place.js";

/** Verifying reads every byte, so a larger file waits until its findings are asked for. */
const VERIFIED_UNASKED = 16e6;

let wanted = file.size <= VERIFIED_UNASKED && !/^\w+:\/\//.test(file.name);

export function report() {
  wanted = true;
  return ask("verify");
}

/** The findings, if they are cheap or have been asked for. */
export function knownFindings() {
  return wanted
    ? report().then(
        (it) => it.findings,
        () => [],
      )
    : null;
}

/** @param {Finding} finding */
export function findingAddress({ row_group, column, page, bytes }) {
  if (row_group !== null) return layoutAddress(row_group, column, page);
  return bytes ? address("bytes", { at: bytes.start, length: length(bytes) }) : address("footer");
}
