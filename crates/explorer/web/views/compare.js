// What each codec and encoding would do for the file.

/** @import { Comparison, Trial } from "../model.js" */
/** @import { Place } from "../place.js" */
/** @import { Heading } from "../parts/table.js" */
import { ask, needsKey } from "../api.js";
import { h } from "../dom.js";
import { count, percent, size } from "../format.js";
import { facts, hint, keyNotice, later, problem, section, tag, value } from "../parts/blocks.js";
import { bar } from "../parts/charts.js";
import { withPicker } from "../parts/picker.js";
import { table } from "../parts/table.js";

/** The most columns that are named as left out. */
const NAMED = 8;

/** @param {Place} place */
export async function compare(place) {
  const column = place.number("column") ?? 0;
  const ofColumn = needsKey(column)
    ? Promise.resolve(keyNotice())
    : ask("encodings", { column }).then((it) => encodings(it, column));
  // One after the other, so that neither is timed while the other runs.
  const ofFile = ofColumn.catch(() => {}).then(() => ask("codecs"));
  return [
    later(ofFile.then(wholeFile), "Writing a sample with each codec…"),
    await withPicker(place, column, Promise.resolve(later(ofColumn, "Trying each encoding…"))),
  ];
}

/** @param {number} seconds */
function duration(seconds) {
  return seconds < 1
    ? `${(1000 * seconds).toFixed(seconds < 0.01 ? 2 : 1)} ms`
    : `${seconds.toFixed(2)} s`;
}

/** @param {Comparison & {command: string}} comparison */
function wholeFile(comparison) {
  const { file_bytes, recommended, savings, skipped, command } = comparison;
  /** @param {number} bytes */
  const estimate = (bytes) => [size(bytes), h("small", {}, ` ${percent(bytes, file_bytes)}`)];
  const rewritten = recommended.estimated_file_bytes;
  const saves = savings !== null && savings.smallest_bytes < savings.compatible_bytes;
  const sizes = facts({
    "The file today": size(file_bytes),
    "Rewritten, about": rewritten !== null && estimate(rewritten),
    "With --no-compatible, about": saves && estimate(savings.smallest_bytes),
  });
  sizes.classList.add("large");
  const caveat = " --no-compatible allows encodings that some other readers do not know.";
  return [
    sizes,
    skipped.length > 0 && leftOut(skipped),
    h("div", "stack tight", commandLine(command), hint(recommended.reason, saves && caveat)),
    codecs(comparison),
  ];
}

/** @param {Comparison["skipped"]} columns */
function leftOut(columns) {
  const names = columns
    .slice(0, NAMED)
    .map(({ column, name }, at) => [
      at > 0 && ", ",
      value(name),
      needsKey(column) ? " (needs its key)" : " (damaged)",
    ]);
  const rest = columns.length > NAMED && ` and ${count(columns.length - NAMED)} more`;
  const consequence = ". The estimates may leave them out, and rewrite cannot read them either.";
  return h("p", "warning", "Columns that were not tried: ", names, rest, consequence);
}

/** @param {string} command */
function commandLine(command) {
  const copy = h("button", { "data-key": "copy" }, "Copy");
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  });
  return h("div", "card command", h("code", {}, command), copy);
}

/** @param {Comparison} comparison */
function codecs({ codecs, recommended, rows, sampled_rows }) {
  /** @param {string} title @param {string} kind @param {(trial: Trial) => number} of @param {(amount: number) => string} show @returns {Heading<Trial>[]} */
  const measure = (title, kind, of, show) => [
    [title, (it) => show(of(it)), "number"],
    ["", (it) => bar(of(it), Math.max(...codecs.map(of))), `third ${kind}`],
  ];
  const isWhole = codecs.every((it) => it.estimated_file_bytes !== null);
  const sizeOf = (/** @type {Trial} */ it) => (isWhole && it.estimated_file_bytes) || it.bytes;
  const mark = (/** @type {Trial} */ it) =>
    it.codec === recommended.codec && tag("recommended", "good");
  const content = table(codecs, [
    ["Codec", (it) => [it.codec, " ", mark(it)]],
    ...measure(isWhole ? "Whole file, about" : "Sample's size", "size", sizeOf, size),
    ...measure("Write the sample", "write", (it) => it.write_seconds, duration),
    ...measure("Read it", "read", (it) => it.read_seconds, duration),
  ]);
  const sample = `A sample of ${count(sampled_rows)} of ${count(rows)} rows, on one thread`;
  return section("Codecs", h("span", "muted", sample), content);
}

/** The size of a column with each encoding and codec. @param {Comparison} comparison @param {number} column */
function encodings({ columns, skipped, sampled_rows }, column) {
  const tried = columns.find((it) => it.column === column);
  if (!tried) return problem(skipped[0]?.reason ?? "The column cannot be tried alone.");
  const { name, trials } = tried;
  const sizes = trials.map((it) => it.bytes);
  const least = Math.min(...sizes);
  const most = Math.max(...sizes);
  /** @param {Trial} trial */
  const cell = ({ bytes, write_seconds, read_seconds }) => {
    const title = `Written in ${duration(write_seconds)}, read in ${duration(read_seconds)}`;
    return h("div", { class: bytes === least && "least", title }, size(bytes), bar(bytes, most));
  };
  /** @param {string} codec @returns {Heading<string>} */
  const heading = (codec) => [
    codec,
    (encoding) => trials.filter((it) => it.codec === codec && it.encoding === encoding).map(cell),
    "trial",
  ];
  const distinct = (/** @type {"codec" | "encoding"} */ key) => [
    ...new Set(trials.map((it) => it[key])),
  ];
  return section(
    [value(name), h("span", "muted", " with each encoding and codec")],
    h("span", "muted", `Sizes of a sample of ${count(sampled_rows)} rows`),
    table(distinct("encoding"), [
      ["Encoding", (it) => it, "code"],
      ...distinct("codec").map(heading),
    ]),
    hint("With auto, the writer chooses PLAIN or a dictionary. The smallest is in bold."),
  );
}
