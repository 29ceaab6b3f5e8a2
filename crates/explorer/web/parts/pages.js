// The pages of one chunk, with a chart of their bounds.

/** @import { Child } from "../dom.js" */
/** @import { Page, Range } from "../model.js" */
/** @import { Paging } from "./table.js" */
import { ask } from "../api.js";
import { link } from "../dom.js";
import { count, length, overlap, size, span, words } from "../format.js";
import { layoutAddress } from "../place.js";
import { bytesLink, hint, problem, section, tag } from "./blocks.js";
import { boundsHeadings } from "./charts.js";
import { table } from "./table.js";

/** @param {string} crc */
export function crcTag(crc) {
  return crc !== "absent" && tag(crc, crc === "wrong" ? "bad" : crc === "valid" ? "good" : "plain");
}

/**
 * @param {Child} title
 * @param {{group: number, column: number}} chunk
 * @param {Paging} paging
 * @param {{stored?: boolean, rowsLeft?: Range[]}} show How each page is stored, or whether a
 *   filter that leaves these rows needs it.
 */
export async function pageTable(title, { group, column }, paging, { stored = false, rowsLeft }) {
  const { pages, total, problems } = await ask("pages", { group, column, ...paging.range });
  const bounds = (/** @type {Page} */ page) => page.index?.statistics ?? page.statistics;
  const isSkipped = (/** @type {Page} */ { rows }) =>
    !!rowsLeft && !rowsLeft.some((left) => !rows || overlap(left, rows));
  const content = table(
    pages,
    [
      ["Page", (it) => link(layoutAddress(group, column, it.number), `Page ${count(it.number)}`)],
      !!rowsLeft && ["Verdict", (it) => (isSkipped(it) ? tag("skipped", "good") : tag("kept"))],
      ["Type", (it) => words(it.kind).replace(" page", "")],
      stored && ["Encoding", (it) => it.encoding, "code"],
      stored && ["Offset", (it) => bytesLink(it.bytes, count(it.bytes.start)), "number"],
      ["Stored", (it) => size(length(it.bytes)), "number"],
      stored && ["Entries", (it) => count(it.entries), "number"],
      ["Rows", (it) => span(it.rows), "number"],
      stored && pages.some((it) => it.crc !== "absent") && ["CRC", (it) => crcTag(it.crc)],
      ...boundsHeadings(pages, bounds),
    ],
    (page) => isSkipped(page) && "skipped",
  );
  const unbounded = !pages.some(bounds) && hint("The writer stored no statistics for these pages.");
  return section(title, paging.controls("pages", total), problems.map(problem), content, unbounded);
}
