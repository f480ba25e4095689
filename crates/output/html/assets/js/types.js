// The data that `src/pages` writes. This file is for readers and for `cargo xtask lint`, and is not shipped.

/** @typedef {number[]} Counts One number for each of `Site.reaches`. */
/** @typedef {{ lines: Counts, branches: Counts, methods: Counts, api: Counts }} Totals */
/** @typedef {{ text: string, file?: string, line?: number, suite?: string, test?: string, part?: number }} Link */
/** @typedef {{ text: string | null, note: string | null }} Source */
/** @typedef {{ package: string, path: string | null, totals: Totals, findings: number }} CodeRow */
/** @typedef {{ kind: string, method: Link, problem: Link[], advice: Link[], rest: Finding[] }} Finding */

/**
 * @typedef {object} Site
 * @property {string} name
 * @property {string} version
 * @property {number | null} recorded When the last JVM started, in milliseconds since 1970.
 * @property {boolean} complete
 * @property {boolean} narrowed
 * @property {boolean} knowsCallers
 * @property {{ name: string, meaning: string, shown: boolean }[]} reaches
 * @property {number} findings
 * @property {number} testsPerPart The data of a test class comes in parts, whose keys are `PART:CLASS`.
 * @property {string} allClear
 */

/**
 * @typedef {object} Overview
 * @property {string} headline
 * @property {string} unit
 * @property {Counts} counts
 * @property {Totals} totals
 * @property {{ warns: boolean, message: string }[]} notices
 * @property {number} moreNotices
 * @property {{ passed: boolean, headline: string, rules: { rule: string, passed: boolean, message: string }[] } | null} check
 * @property {MutationSummary | null} mutation
 * @property {Finding[]} findings
 * @property {CodeRow[]} packages
 * @property {CodeRow[]} files Empty in a project with too many to map.
 */

/**
 * @typedef {object} Method
 * @property {string} owner
 * @property {string} name
 * @property {number | null} line
 * @property {number} reach
 * @property {Counts} lines
 * @property {Counts} branches
 * @property {string | null} excuse
 * @property {Finding | null} finding
 * @property {string | null} family
 * @property {Link[]} through
 */

/**
 * @typedef {object} MutationSummary
 * @property {string} headline
 * @property {string} verdicts
 * @property {[reach: number, detected: number, all: number][]} scores
 * @property {string | null} comparison
 * @property {[method: Link, survivors: number][]} pseudoTested
 * @property {[path: string, survivors: number][]} survivors
 */

/** @typedef {[before: string, removed: string, added: string, after: string]} Edit */
/** @typedef {{ line: number | null, verdict: string, fate: string, words: string, edit: Edit | null }} Mutant */

/** @typedef {[number: number, reach: number, method: number, ran: number, missed: number, branches: number]} LineRow */
/** @typedef {{ package: string, totals: Totals, source: Source, lines: LineRow[], methods: Method[], mutants: Mutant[], states: boolean }} SourceFile */
/** @typedef {{ direct: boolean, lines: number[], tests: number[] }} PathTests How many tests to skip and to take, in turn. */
/** @typedef {{ suites: [name: string, first: number, end: number][], methods: PathTests[][] }} Hits */

/** @typedef {{ supertype: string, via: string, classes: number, methods: number, holes: number, adaptable: number }} FamilyRow */
/** @typedef {{ class: number, method: Link, reach: number, hole: { test: Link, twin: Link, direct: boolean }[] | null }} Cell */
/** @typedef {{ via: string, classes: string[], methods: { name: string, cells: Cell[] }[] }} Family */

/** @typedef {{ name: string, tests: number, failed: number, micros: number, calls: number }} SuiteRow */
/** @typedef {[label: string, state: string, micros: number, calls: number]} TestRow */

/**
 * @typedef {object} Calls
 * @property {string | null} source
 * @property {Link[]} methods
 * @property {[owner: string, method: string, source: string | null][]} callers
 * @property {[method: number, caller: number | null, line: number | null][]} sites
 * @property {number[][]} traces
 * @property {[method: string, trace: number | null][]} tests
 * @property {[test: number, methods: Link[]][]} templates
 */

/**
 * @typedef {object} SearchIndex
 * @property {[path: string, methods: [name: string, line: number | null][]][]} files
 * @property {[name: string, tests: [label: string, part: number][]][]} suites
 */

/**
 * @typedef {object} Data Each kind of data file.
 * @property {Site} site
 * @property {Overview} overview
 * @property {Finding[]} findings
 * @property {{ packages: CodeRow[], files: CodeRow[] }} code
 * @property {{ totals: Totals, files: CodeRow[] }} package
 * @property {SourceFile} file
 * @property {Hits} hits
 * @property {ClassStates[]} states
 * @property {FamilyRow[]} families
 * @property {Family} family
 * @property {SuiteRow[]} suites
 * @property {{ parts: number, tests: TestRow[] }} suite
 * @property {Calls} calls
 * @property {Source} testSource
 * @property {SearchIndex} search
 */
