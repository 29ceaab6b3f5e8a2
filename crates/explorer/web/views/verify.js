// What is wrong with the file, on the map and in a list.

/** @import { Finding, Report } from "../model.js" */
/** @import { Place } from "../place.js" */
import { h, link } from "../dom.js";
import { count, plural } from "../format.js";
import { bytesLink, hint, later, section, tag, value } from "../parts/blocks.js";
import { findingAddress, report } from "../parts/findings.js";
import { fileMap } from "../parts/strip.js";
import { Paging, table } from "../parts/table.js";

/** @param {Place} place */
export async function verify(place) {
  const list = report().then((it) => listed(place, it));
  return [await fileMap(), later(list, "Checking every byte…")];
}

/** @param {Place} place @param {Report} report */
function listed(place, { findings: all, pages, checksums }) {
  const coverage =
    `${count(checksums)} of ${plural(pages, "page")} have a checksum.` +
    (checksums < pages ? " In a page with none, a changed value can pass unseen." : "");
  if (all.length === 0) {
    const detail =
      "Its structure, levels and values follow the specification, and its statistics and indexes agree with its data.";
    return h("div", "card notice", h("h2", {}, "Nothing is wrong"), hint(detail), hint(coverage));
  }
  const errors = all.filter((it) => it.severity === "error");
  const paging = new Paging(place, "from", 50);
  const content = table(paging.slice([...errors, ...all.filter((it) => it.severity !== "error")]), [
    ["Place", (it) => link(findingAddress(it), where(it))],
    ["Kind", (it) => tag(it.severity, it.severity === "error" ? "bad" : "warn")],
    ["Finding", (it) => it.message, "grow wrap"],
    ["Bytes", (it) => bytesLink(it.bytes), "number"],
  ]);
  const title = `${plural(errors.length, "error")}, ${plural(all.length - errors.length, "quirk")}`;
  return section(title, paging.controls("findings", all.length), content, hint(coverage));
}

/** @param {Finding} finding */
function where({ row_group, name, page }) {
  return [
    row_group === null ? "File" : `Row group ${count(row_group)}`,
    name !== null && [" › ", value(name)],
    page !== null && ` › page ${count(page)}`,
  ];
}
