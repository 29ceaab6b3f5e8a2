// The server's answers. An integer beyond 2^53 arrives as a string, which keeps its digits.

/** @typedef {{start: number, end: number}} Range */
/** @template T @typedef {{total: number, items: T[]}} Listing */

/**
 * @typedef {{writer: ?string, version: number, rows: number, row_groups: number, columns: number,
 *   footer: Range, encrypted: boolean}} Overview
 * @typedef {{name: string, size: number, overview: ?Overview, problem: ?string}} File
 * @typedef {{key: string, value: ?string}} KeyValue
 * @typedef {{code: string, message: string, columns: string[]}} Advice
 * @typedef {{kind: string, bytes: Range, numbers: ?Range, name: ?string}} Stretch
 * @typedef {{bytes: Range, stretches: Stretch[]}} Strip
 * @typedef {{kind: string, row_group: ?number, column: ?number, page: ?number, bytes: Range}} Spot
 */

/**
 * @typedef {{text: string, number: ?number}} Scalar
 * @typedef {{min: ?Scalar, max: ?Scalar, nulls: ?number, nans: ?number, distinct: ?number,
 *   doubt: ?string}} Statistics
 * @typedef {{number: number, rows: Range, bytes: ?Range, stored_size: number, size: number}} RowGroup
 * @typedef {{name: string, path: string, depth: number, repetition: string, physical_type: ?string,
 *   logical_type: ?string, field_id: ?number, max_definition: number, max_repetition: number,
 *   column: ?number}} Field
 * @typedef {{column: number, name: string, physical_type: string, logical_type: ?string,
 *   stored_size: number, size: number, codecs: string[], encodings: string[],
 *   statistics: Statistics, bloom_filters: number}} Column
 * @typedef {{name: string, bytes: ?Range, size: number, codec: string, encodings: string[],
 *   entries: number, statistics: Statistics, bloom_filter: ?Range, column_index: ?Range,
 *   offset_index: ?Range, encrypted: boolean}} Chunk
 * @typedef {{row_group: number, column: number, chunk: ?Chunk, problem: ?string}} ChunkSlot
 */

/**
 * @typedef {{number: number, bytes: Range, body: number, size: number, kind: string,
 *   encoding: ?string, entries: number, rows: ?Range, crc: string, statistics: ?Statistics,
 *   index: ?{rows: Range, statistics: ?Statistics}}} Page
 * @typedef {{pages: Page[], total: number, problems: string[]}} PageList
 * @typedef {{name: string, value: string, bytes: Range, link: ?number, len: number,
 *   children: ThriftNode[]}} ThriftNode
 * @typedef {{name: string, value: ?string, bits: Range, values: Range, parts: Part[]}} Part
 * @typedef {{level: number, bits: Range[]}} Level
 * @typedef {{number: number, record: number, repetition: Level, definition: Level, absence: ?string,
 *   value: ?{text: string, index: ?number, bits: Range[]}}} Entry
 * @typedef {{number: number, entries: Range, text: string, partial: boolean}} Rebuilt
 * @typedef {{page: Page, header: ThriftNode, compressed: boolean, body_size: number, parts: Part[],
 *   entries: Entry[], records: Rebuilt[], problems: string[]}} Anatomy
 */

/**
 * @typedef {{name: string, numeric: boolean, cells: ?string[], problem: ?string}} Cells
 * @typedef {{numbers: number[], more: boolean, fields: Listing<Cells>}} Rows
 * @typedef {{pruner: string, rows_skipped: number,
 *   findings: [column: string, outcome: string][]}} Step
 * @typedef {{row_group: number, rows: number, rows_left: Range[], rows_matched: number,
 *   steps: Step[]}} GroupReport
 * @typedef {{rows_returned: number, bytes_read: number, pages_decoded: number,
 *   columns: Field[], row_groups: GroupReport[]}} Explanation
 * @typedef {{hash: string, block: number, blocks: number, bytes: Range,
 *   bits: {word: number, bit: number, set: boolean}[]}} HashProbe
 * @typedef {{row_group: number, verdict: "absent" | "maybe" | "unknown", reason: ?string,
 *   hashes: HashProbe[]}} Probe
 * @typedef {{severity: string, message: string, row_group: ?number, column: ?number,
 *   name: ?string, page: ?number, bytes: ?Range}} Finding
 * @typedef {{errors: number, quirks: number, pages: number, checksums: number,
 *   findings: Finding[]}} Report
 * @typedef {{codec: string, encoding: string, bytes: number, write_seconds: number,
 *   read_seconds: number}} Trial
 * @typedef {{rows: number, sampled_rows: number, codecs: Trial[],
 *   columns: {name: string, trials: Trial[]}[],
 *   recommended: {codec: string, reason: string}}} Comparison
 */

/**
 * What each path under `api/` answers with.
 * @typedef {{
 *   file: File,
 *   "key-values": Listing<KeyValue>,
 *   advice: Advice[],
 *   strip: Strip,
 *   spot: Spot,
 *   "row-groups": Listing<RowGroup>,
 *   columns: Listing<Column>,
 *   schema: Listing<Field>,
 *   leaves: Listing<Field>,
 *   "bloom-leaves": Listing<Field>,
 *   chunks: Listing<ChunkSlot>,
 *   chunk: Chunk,
 *   pages: PageList,
 *   page: Anatomy,
 *   entry: ?number,
 *   footer: ThriftNode,
 *   "footer-path": number[],
 *   rows: Rows,
 *   explain: Explanation,
 *   bloom: Probe[],
 *   verify: Report,
 *   "loose-pages": PageList,
 *   compare: Comparison,
 * }} Answers
 */

export {};
