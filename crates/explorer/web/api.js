// Questions to the server. Every path is relative, so it carries the token of the page's address.

/** @import { Answers } from "./model.js" */
/** @import { Params } from "./place.js" */
import { query } from "./place.js";

const REMEMBERED = 200;

/** @type {Map<string, Promise<any>>} The latest answers, oldest first. */
const answers = new Map();

/** The status with which the server says that a column needs its key. */
const LOCKED = 423;

export class MissingKey extends Error {}

/** @param {string} url */
async function get(url) {
  const response = await fetch(url).catch(() => {
    throw new Error("The explorer has stopped. Run lamella explore again.");
  });
  if (response.status === LOCKED) throw new MissingKey(await response.text());
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @template {keyof Answers} K
 * @param {K} what
 * @param {Params} [params]
 * @returns {Promise<Answers[K]>}
 */
export function ask(what, params = {}) {
  const url = `api/${what}?${query(params)}`;
  const answer = answers.get(url) ?? get(url).then((response) => response.json());
  answer.catch(() => answers.delete(url));
  answers.delete(url);
  answers.set(url, answer);
  if (answers.size > REMEMBERED) answers.delete([...answers.keys()][0]);
  return answer;
}

/**
 * Reads from the file, its decrypted footer, or the decompressed body of one page.
 * @param {"bytes" | "footer-bytes" | "body"} what
 * @param {Params} [params]
 * @returns {(start: number, count: number) => Promise<Uint8Array>}
 */
export function reader(what, params = {}) {
  return async (start, count) => {
    const response = await get(`api/${what}?${query({ ...params, start, count })}`);
    return new Uint8Array(await response.arrayBuffer());
  };
}

/** Fails if the file has changed on disk, which makes the answers that are remembered false. */
export async function checkUnchanged() {
  await get("api/unchanged");
}

export const file = await ask("file");

const columnsWithoutKeys = new Set(file.overview?.columns_without_keys);

/** Whether a column is encrypted with a key that was not given. @param {?number} column */
export function needsKey(column) {
  return column !== null && columnsWithoutKeys.has(column);
}
