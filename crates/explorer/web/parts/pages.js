// The pages of one chunk, with a chart of their bounds.

/** @import { Child } from "../dom.js" */
/** @import { Page, Range } from "../model.js" */
/** @import { Paging } from "./table.js" */
import { ask } from "../api.js";
import { link } from "../dom.js";
import { count, length, overlap, size, words } from "../format.js";
import { layoutAddress } from "../place.js";
import { bytesLink, hint, problem, rowsLink, section, soon, tag } from "./blocks.js";
import { boundsHeadings, sortedness } from "./charts.js";
import { table } from "./table.js";

/** @typedef {{group: number, column: number}} ChunkPlace */

/** @param {string} crc */
export function crcTag(crc) {
  if (crc === "absent") return null;
  return tag(crc, crc === "wrong" ? "bad" : crc === "valid" ? "good" : "plain");
}

/**
 * Finds the rows of pages, numbered through the file. In a list with no page index they have to be
 * counted, which the rest of a view does not wait for.
 * @param {ChunkPlace} chunk
 * @param {Page[]} pages Consecutive ones.
 * @param {number} firstRow The row group's.
 * @returns {(page: Page) => Promise<?Range>}
 */
export function rowFinder({ group, column }, pages, firstRow) {
  const start = pages[0]?.number ?? 0;
  const counted = () => ask("page-rows", { group, column, start, count: pages.length });
  return async (page) => {
    if (!page.kind.startsWith("DATA_PAGE")) return null;
    const rows = page.rows ?? (await counted())[page.number - start];
    return rows ? { start: firstRow + rows.start, end: firstRow + rows.end } : null;
  };
}

/**
 * @typedef {object} Options
 * @property {boolean} [stored] Show how each page is stored.
 * @property {boolean} [order] Say whether the pages are in order.
 * @property {Range[]} [rowsLeft] Show which pages a filter that leaves these rows needs.
 */

/** @param {Child} title @param {ChunkPlace} chunk @param {Paging} paging @param {Options} options */
export async function pageTable(title, chunk, paging, { stored = false, order, rowsLeft }) {
  const { group, column } = chunk;
  const [list, chart] = await Promise.all([
    ask("pages", { group, column, ...paging.range }),
    ask("chart", { group, column, ...paging.range }),
  ]);
  const { pages, total, problems, unusable_index, first_row } = list;
  const rowsOf = rowFinder(chunk, pages, first_row);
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
      ["Rows", (it) => soon(rowsOf(it).then(rowsLink)), "number"],
      stored && pages.some((it) => it.crc !== "absent") && ["CRC", (it) => crcTag(it.crc)],
      ...boundsHeadings(pages, bounds, chart.bars),
    ],
    (page) => isSkipped(page) && "skipped",
  );
  const hasBounds = pages.some(bounds);
  return section(
    title,
    paging.controls("pages", total),
    problems.map(problem),
    order && sortedness(chart.order, "page"),
    content,
    unusable_index && hint(`Readers do without the page index here: ${unusable_index}.`),
    !hasBounds && !unusable_index && hint("The writer stored no statistics for these pages."),
  );
}
