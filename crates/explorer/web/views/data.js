// The rows of the file.

import { rowTable } from "../parts/rows.js";

/** @param {import("../place.js").Place} place */
export function data(place) {
  return rowTable("Data", place);
}
