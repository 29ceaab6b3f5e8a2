// What is wrong with the file, on the map and in a list.

/** @import { Finding, Report } from "../model.js" */
/** @import { Place } from "../place.js" */
import { isolated, link } from "../dom.js";
import { count, plural } from "../format.js";
import { bytesLink, hint, keyTag, later, notice, section, tag, value } from "../parts/blocks.js";
import { findingAddress, report } from "../parts/findings.js";
import { fileMap } from "../parts/strip.js";
import { Paging, table } from "../parts/table.js";

/** @param {Place} place */
export async function verify(place) {
  const list = report().then((it) => listed(place, it));
  // The check may fail while the map is awaited, so its failure is taken care of first.
  const findings = later(list, "Checking every byte…");
  return [await fileMap(), findings];
}

/** @param {Place} place @param {Report} report */
function listed(place, { findings, errors, quirks, pages, checksums }) {
  const coverage =
    `${count(checksums)} of ${plural(pages, "page")} have a checksum.` +
    (checksums < pages ? " In a page with none, a changed value can pass unseen." : "");
  if (findings.length === 0) {
    const detail =
      "Its structure, levels and values follow the specification, and its statistics and indexes agree with its data.";
    return notice("Nothing is wrong", detail, coverage);
  }
  const having = (/** @type {string} */ severity) =>
    findings.filter((it) => it.severity === severity);
  // A column lacks its key in every row group, so it is listed once.
  const columns = new Map(having("unchecked").map((it) => [it.column, { ...it, row_group: null }]));
  const all = [...having("error"), ...columns.values(), ...having("quirk")];
  const paging = new Paging(place, "from", 50);
  const content = table(paging.slice(all), [
    [
      "Place",
      (it) => (it.severity === "unchecked" ? value(it.name) : link(findingAddress(it), where(it))),
    ],
    ["Kind", kind],
    ["Finding", (it) => isolated(it.message), "grow wrap"],
    ["Bytes", (it) => bytesLink(it.bytes), "number"],
  ]);
  const counts = [plural(errors, "error"), plural(quirks, "quirk")];
  if (columns.size > 0) counts.push(`${plural(columns.size, "column")} not checked`);
  return section(
    counts.join(", "),
    paging.controls("findings", all.length),
    content,
    columns.size > 0 &&
      hint("To check every column, give lamella explore the keys with --key-file."),
    hint(coverage),
  );
}

/** @param {Finding} finding */
function kind({ severity }) {
  if (severity === "unchecked") return keyTag();
  return tag(severity, severity === "error" ? "bad" : "warn");
}

/** @param {Finding} finding */
function where({ row_group, name, page }) {
  return [
    row_group === null ? "File" : `Row group ${count(row_group)}`,
    name !== null && [" › ", value(name)],
    page !== null && ` › page ${count(page)}`,
  ];
}
