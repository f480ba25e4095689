// The data that `src/pages` writes. This file is for readers and for `cargo xtask lint`, and is not shipped.

/** @typedef {number[]} Counts One number for each of `Site.reaches`. */
/** @typedef {{ part: number, whole: number }} Share */
/** @typedef {{ lines: Counts, branches: Counts, methods: Counts, api: Counts, mutants: MutantCounts | null }} Totals */
/** @typedef {{ text: string, quote?: true, file?: string, line?: number, suite?: string, test?: string, part?: number, purpose?: string }} Link The purpose is the candidate that a test is to be adapted for. */
/** @typedef {{ text: string | null, note: string | null }} Source */
/** @typedef {{ routes: string[], method: Link, reach: number, lines: Counts, branches: Counts }} Handler */
/** @typedef {{ method: Link, cause: string, how: Link[], lines: Counts }} IndirectMethod */

/**
 * @typedef {object} CodeRow
 * @property {"module" | "package" | "file"} kind
 * @property {string} name A file's is its path.
 * @property {string | null} package Of a file.
 * @property {string | null} module Of a package that is counted only as far as it lies in that module.
 * @property {Totals} totals
 * @property {number} findings How many rows of the ranked list are about it.
 */

/**
 * @typedef {object} Finding
 * @property {string} kind
 * @property {Link} method It leads to the finding's line.
 * @property {string | null} route
 * @property {string} package
 * @property {string | null} module
 * @property {Link[]} problem
 * @property {Link[]} more
 * @property {Link[]} advice
 * @property {Finding[]} rest
 */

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
 * @property {number} modules None if the build has only one.
 * @property {number} handlers
 * @property {boolean} mutated
 * @property {number} survivors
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
 * @property {{ passed: boolean, headline: string, rules: RuleOutcome[] } | null} check
 * @property {number} indirectMethods As rules count them, without the excused ones.
 * @property {number} siblingCandidates Likewise.
 * @property {Finding[]} findings
 * @property {CodeRow[]} modules
 * @property {CodeRow[]} packages
 * @property {CodeRow[]} files Empty in a project with too many to map.
 */

/**
 * @typedef {object} RuleOutcome
 * @property {string} rule
 * @property {boolean} passed
 * @property {string} message
 * @property {{ method: Link, advice: Link[] }[]} fixes
 * @property {{ counter: string, minimum: string, judged: Share } | null} ratio If it asks for a least ratio of the whole project.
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
 * @property {string | null} route
 * @property {Link[]} cause How tests reach it, if they never call it.
 * @property {Finding[]} findings
 * @property {string | null} family
 * @property {Link[]} through
 */

/** @typedef {{ detected: number, survived: number, uncovered: number, open: number }} MutantCounts Open ones are unjudged or not run. */
/** @typedef {{ name: string, file: string, package: string, module: string | null, mutants: MutantCounts }} ClassRow */

/**
 * @typedef {object} Mutation
 * @property {MutantCounts} mutants
 * @property {string} verdicts
 * @property {{ reach: number, score: Share }[]} byReach
 * @property {string | null} comparison
 * @property {CodeRow[]} modules
 * @property {CodeRow[]} packages
 * @property {ClassRow[]} classes
 * @property {{ method: Link, survived: number }[]} pseudoTested
 */

/** @typedef {[before: string, removed: string, added: string, after: string]} Edit */
/** @typedef {{ line: number | null, verdict: string, fate: string, words: string, edit: Edit | null }} Mutant */
/** @typedef {Mutant & { method: Link, route: string | null, class: string, package: string, module: string | null, harm: string }} Survivor */

/** @typedef {[number: number, reach: number, method: number, ran: number, missed: number, branches: number]} LineRow */
/** @typedef {{ line: number, words: Link[] }} Gap One that its method's finding does not tell. */
/** @typedef {{ package: string, module: string | null, totals: Totals, source: Source, lines: LineRow[], methods: Method[], gaps: Gap[], mutants: Mutant[], states: boolean }} SourceFile */
/** @typedef {{ direct: boolean, lines: number[], tests: number[] }} PathTests How many tests to skip and to take, in turn. */
/** @typedef {{ suites: [name: string, first: number, end: number][], methods: PathTests[][] }} Hits */

/** @typedef {{ supertype: string, via: string, classes: number, candidates: number, excused: number, adaptable: number }} FamilyRow */
/** @typedef {{ excused: boolean, tests: { test: Link, twin: Link, direct: boolean }[] }} Candidate */
/** @typedef {{ class: number, method: Link, reach: number, candidate: Candidate | null }} Cell */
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
 * @property {string[]} packages
 * @property {string[]} testSources
 * @property {Handler[]} handlers
 */

/**
 * @typedef {object} Data Each kind of data file.
 * @property {Site} site
 * @property {Overview} overview
 * @property {Finding[]} findings
 * @property {{ modules: CodeRow[], packages: CodeRow[], files: CodeRow[] }} code
 * @property {Handler[]} handlers
 * @property {IndirectMethod[]} indirect
 * @property {Mutation} mutation
 * @property {Survivor[]} survivors The most harmful first.
 * @property {{ totals: Totals, packages: CodeRow[], files: CodeRow[] }} module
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
