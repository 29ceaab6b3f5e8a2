// The pages of a file with no footer, found by walking from one header to the next.

/** @import { Place } from "../place.js" */
import { ask } from "../api.js";
import { count, length, size, words } from "../format.js";
import { bytesLink, hint, later, problem, section } from "../parts/blocks.js";
import { crcTag } from "../parts/pages.js";
import { Paging, table } from "../parts/table.js";

/** @param {Place} place */
export async function loosePages(place) {
  const paging = new Paging(place, "from", 50);
  const list = ask("loose-pages", paging.range).then(({ pages, total, problems }) => {
    const content = table(pages, [
      ["Page", (it) => bytesLink(it.bytes, `Page ${count(it.number)}`)],
      ["Type", (it) => words(it.kind)],
      ["Encoding", (it) => it.encoding, "code grow"],
      ["Offset", (it) => count(it.bytes.start), "number"],
      ["Stored", (it) => size(length(it.bytes)), "number"],
      ["Entries", (it) => count(it.entries), "number"],
      ["CRC", (it) => crcTag(it.crc)],
    ]);
    return section(
      "Pages that can be found",
      paging.controls("pages", total),
      total > 0 &&
        hint(
          "lamella salvage can recover whole row groups, given a sound file with the same schema.",
        ),
      problems.map(problem),
      total > 0 && content,
    );
  });
  return later(list, "Walking the pages…");
}
