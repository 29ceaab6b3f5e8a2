// What each codec and encoding would do for a sample of the file.

/** @import { Comparison, Trial } from "../model.js" */
/** @import { Place } from "../place.js" */
/** @import { Heading } from "../parts/table.js" */
import { ask } from "../api.js";
import { h } from "../dom.js";
import { count, size } from "../format.js";
import { hint, later, section, tag, value } from "../parts/blocks.js";
import { bar } from "../parts/charts.js";
import { columnName, withPicker } from "../parts/picker.js";
import { table } from "../parts/table.js";

/** @param {Place} place */
export async function compare(place) {
  const column = place.number("column") ?? 0;
  const whole = ask("compare");
  // One after the other, so that neither is timed while the other runs.
  const one = whole.catch(() => {}).then(() => ask("compare", { column }));
  return [
    later(whole.then(codecs), "Writing a sample with each codec…"),
    await withPicker(
      place,
      column,
      Promise.resolve(
        later(
          one.then(async (it) => encodings(it, await columnName(column))),
          "Trying each encoding…",
        ),
      ),
    ),
  ];
}

/** @param {number} seconds */
function duration(seconds) {
  return seconds < 1
    ? `${(1000 * seconds).toFixed(seconds < 0.01 ? 2 : 1)} ms`
    : `${seconds.toFixed(2)} s`;
}

/** @param {Comparison} comparison */
function codecs({ codecs, recommended, rows, sampled_rows }) {
  /** @param {string} title @param {(trial: Trial) => number} of @param {(amount: number) => string} show @returns {Heading<Trial>[]} */
  const measure = (title, of, show) => [
    [title, (it) => show(of(it)), "number"],
    ["", (it) => bar(of(it), Math.max(...codecs.map(of))), `third ${title.toLowerCase()}`],
  ];
  const content = table(codecs, [
    [
      "Codec",
      (it) => [it.codec, " ", it.codec === recommended.codec && tag("recommended", "good")],
    ],
    ...measure("Size", (it) => it.bytes, size),
    ...measure("Write", (it) => it.write_seconds, duration),
    ...measure("Read", (it) => it.read_seconds, duration),
  ]);
  const sample = h("span", "muted", `${count(sampled_rows)} of ${count(rows)} rows, on one thread`);
  return section("Codecs", sample, content, hint(recommended.reason));
}

/** The size of a column with each encoding and codec. @param {Comparison} comparison @param {string} path */
function encodings({ columns, sampled_rows }, path) {
  const { name, trials } = columns.find((it) => it.name === path) ?? columns[columns.length - 1];
  const sizes = trials.map((it) => it.bytes);
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  /** @param {string} codec @returns {Heading<string>} */
  const heading = (codec) => [
    codec,
    (encoding) =>
      trials
        .filter((it) => it.codec === codec && it.encoding === encoding)
        .map(({ bytes, write_seconds, read_seconds }) => {
          const title = `Written in ${duration(write_seconds)}, read in ${duration(read_seconds)}`;
          return h(
            "div",
            { class: bytes === least && "least", title },
            size(bytes),
            bar(bytes, most),
          );
        }),
    "trial",
  ];
  const distinct = (/** @type {"codec" | "encoding"} */ key) => [
    ...new Set(trials.map((it) => it[key])),
  ];
  return section(
    [value(name), h("span", "muted", " with each encoding and codec")],
    h("span", "muted", `${count(sampled_rows)} rows`),
    table(distinct("encoding"), [
      ["Encoding", (it) => it, "code"],
      ...distinct("codec").map(heading),
    ]),
    hint("With auto, the writer chooses. The smallest is in bold."),
  );
}
