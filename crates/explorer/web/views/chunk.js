// One column chunk: what the footer says of it, and its pages.

/** @import { Place } from "../place.js" */
import { ask, needsKey } from "../api.js";
import { count, size } from "../format.js";
import { bytesLink, facts, failure, keyNotice, value } from "../parts/blocks.js";
import { pageTable } from "../parts/pages.js";
import { Paging } from "../parts/table.js";

export const PAGES_SHOWN = 50;

/** @param {Place} place @param {{group: number, column: number}} which */
export async function chunk(place, which) {
  if (needsKey(which.column)) return keyNotice();
  const paging = new Paging(place, "from", PAGES_SHOWN);
  const [{ statistics, ...summary }, pages] = await Promise.all([
    ask("chunk", which),
    pageTable("Pages", which, paging, { stored: true }).catch(failure),
  ]);
  return [
    facts({
      Stored: bytesLink(summary.bytes),
      Uncompressed: size(summary.size),
      Codec: summary.codec,
      Encodings: summary.encodings.join(", "),
      Entries: count(summary.entries),
      Min: value(statistics.min?.text),
      Max: value(statistics.max?.text),
      Nulls: count(statistics.nulls),
      NaNs: count(statistics.nans),
      Distinct: count(statistics.distinct),
      "Bounds not trusted": statistics.doubt,
      "Bloom filter": bytesLink(summary.bloom_filter),
      "Column index": bytesLink(summary.column_index),
      "Offset index": bytesLink(summary.offset_index),
      Encrypted: summary.encrypted && "yes",
    }),
    pages,
  ];
}
