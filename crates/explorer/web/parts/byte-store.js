// Some bytes of a file or a page, fetched a block at a time.

/** @import { Range } from "../model.js" */

const BLOCK = 1 << 14;
/** Past this many blocks, all are dropped. */
const MOST_BLOCKS = 256;

export class ByteStore {
  /** @type {Map<number, Uint8Array>} By the position of their first byte. */
  #blocks = new Map();
  /** @type {Map<number, Promise<void>>} */
  #loading = new Map();
  #bytes;
  #read;

  /**
   * @param {Range} bytes The positions that exist.
   * @param {(start: number, count: number) => Promise<Uint8Array>} read
   */
  constructor(bytes, read) {
    this.#bytes = bytes;
    this.#read = read;
  }

  /** @param {number} at @returns {number | undefined} */
  get(at) {
    const start = this.#blockStart(at);
    return this.#blocks.get(start)?.[at - start];
  }

  /** Whether `get` knows the bytes at all these positions. @param {number[]} positions */
  has(positions) {
    return positions.every((at) => this.#blocks.has(this.#blockStart(at)));
  }

  /** @param {number[]} positions */
  async load(positions) {
    if (this.#blocks.size > MOST_BLOCKS) this.#blocks.clear();
    const starts = new Set(positions.map((at) => this.#blockStart(at)));
    const missing = [...starts].filter((start) => !this.#blocks.has(start));
    await Promise.all(missing.map((start) => this.#loadOnce(start)));
  }

  /** @param {number} start */
  #loadOnce(start) {
    const loading =
      this.#loading.get(start) ?? this.#loadBlock(start).finally(() => this.#loading.delete(start));
    this.#loading.set(start, loading);
    return loading;
  }

  /** @param {number} start */
  async #loadBlock(start) {
    const wanted = Math.min(BLOCK, this.#bytes.end - start);
    const block = await this.#read(start, wanted);
    if (block.length < wanted) throw new Error("These bytes are not in the file.");
    this.#blocks.set(start, block);
  }

  /** @param {number} at */
  #blockStart(at) {
    return at - ((at - this.#bytes.start) % BLOCK);
  }
}
