// The server's answers. An integer beyond 2^53 arrives as a string, which keeps its digits.

/** @typedef {{start: number, end: number}} Range */
/** @template T @typedef {{total: number, items: T[]}} Listing */

/**
 * @typedef {{writer: ?string, version: number, rows: number, row_groups: number, columns: number,
 *   footer: Range, encrypted: boolean, columns_without_keys: number[]}} Overview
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
 *   statistics: Statistics, bloom_filters: number, needs_key: boolean}} Column
 * @typedef {{name: string, bytes: ?Range, size: number, codec: string, encodings: string[],
 *   entries: number, statistics: Statistics, bloom_filter: ?Range, column_index: ?Range,
 *   offset_index: ?Range, encrypted: boolean, needs_key: boolean}} Chunk
 * @typedef {{row_group: number, column: number, chunk: ?Chunk, problem: ?string}} ChunkSlot
 * @typedef {{verdict: "ascending" | "descending" | "unsorted" | "unknown", at?: number,
 *   reason?: string}} Sortedness
 * @typedef {[min: number, max: number]} Bar
 * @typedef {{order: Sortedness, bars: (?Bar)[]}} BoundsChart
 * @typedef {{name: string, descending: boolean, nulls_first: boolean}} SortKey
 */

/**
 * @typedef {{number: number, bytes: Range, body: number, size: number, kind: string,
 *   encoding: ?string, entries: number, rows: ?Range, crc: string, statistics: ?Statistics,
 *   index: ?{rows: Range, statistics: ?Statistics}}} Page
 * @typedef {{pages: Page[], total: number, problems: string[],
 *   unusable_index: ?string}} PageList
 * @typedef {{name: string, subject: ?string, value: string, bytes: Range, link: ?number,
 *   len: number, children: ThriftNode[]}} ThriftNode
 * @typedef {{name: string, value: ?string, bits: Range, values: Range, entries: Range,
 *   parts: Part[]}} Part
 * @typedef {{level: number, bits: Range[]}} Level
 * @typedef {{number: number, record: number, repetition: Level, definition: Level, absence: ?string,
 *   short_absence: ?string, value: ?{text: string, index: ?number, bits: Range[]}}} Entry
 * @typedef {{number: number, entries: Range, text: string, partial: boolean}} Rebuilt
 * @typedef {{page: Page, header: ThriftNode, compressed: boolean, body_size: number, parts: Part[],
 *   entries: Entry[], records: Rebuilt[], problems: string[], dictionary_page: ?number,
 *   first_row: number}} Anatomy
 * @typedef {{total: number, uses: {page: number, entry: number, row: number}[], problem: ?string,
 *   first_row: number}} KeyUses
 */

/**
 * @typedef {{message: string, needs_key: boolean, row_group: ?number}} Obstacle
 * @typedef {string | null | {needs_key: boolean}} Cell A value, a null, or one that cannot be read.
 * @typedef {{name: string, numeric: boolean, nested: boolean, cells: Cell[],
 *   obstacles: Obstacle[]}} FieldCells
 * @typedef {{start: number, numbers: number[], total: ?number, fields: Listing<FieldCells>}} Rows
 * @typedef {{pruner: string, rows_skipped: number,
 *   findings: [column: string, outcome: string][]}} Step
 * @typedef {{row_group: number, rows: number, rows_left: Range[], rows_matched: number,
 *   steps: Step[]}} RowGroupOutcome
 * @typedef {{rows_returned: number, bytes_read: number, pages_decoded: number, hint: ?string,
 *   columns: Field[], row_groups: RowGroupOutcome[], columns_without_keys: number,
 *   obstacles: Obstacle[]}} FilterReport
 * @typedef {{value: string, hashed: string, hash: string, block: number, blocks: number,
 *   bytes: Range, bits: {word: number, bit: number, set: boolean}[]}} HashProbe
 * @typedef {{row_group: number, verdict: "absent" | "maybe" | "unknown" | "needs_key",
 *   reason: ?string, hashes: HashProbe[]}} Probe
 * @typedef {{severity: string, message: string, row_group: ?number, column: ?number,
 *   name: ?string, page: ?number, bytes: ?Range}} Finding
 * @typedef {{errors: number, quirks: number, unchecked: number, pages: number, checksums: number,
 *   findings: Finding[]}} Report
 * @typedef {{codec: string, encoding: string, bytes: number, estimated_file_bytes: ?number,
 *   write_seconds: number, read_seconds: number}} Trial
 * @typedef {{rows: number, sampled_rows: number, file_bytes: number, codecs: Trial[],
 *   columns: {column: number, name: string, trials: Trial[]}[],
 *   skipped: {column: number, name: string, reason: string}[],
 *   savings: ?{compatible_bytes: number, smallest_bytes: number},
 *   recommended: {codec: string, reason: string, estimated_file_bytes: ?number}}} Comparison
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
 *   chart: BoundsChart,
 *   "declared-order": SortKey[],
 *   pages: PageList & {first_row: number},
 *   "page-rows": (?Range)[],
 *   "key-uses": KeyUses,
 *   page: Anatomy,
 *   entry: ?number,
 *   footer: ThriftNode,
 *   "footer-path": number[],
 *   rows: Rows,
 *   "example-filter": ?string,
 *   explain: FilterReport,
 *   bloom: Probe[],
 *   verify: Report,
 *   "loose-pages": PageList,
 *   codecs: Comparison & {command: string},
 *   encodings: Comparison,
 * }} Answers
 */

export {};
