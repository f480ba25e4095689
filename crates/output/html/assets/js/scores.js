// The ratios that rules can ask for, as figures and as columns.

/**
 * @typedef {object} Score
 * @property {string} counter As rules name it.
 * @property {string} name
 * @property {string} column
 * @property {string} help
 * @property {string} counted Completes "12 of 20".
 * @property {(totals: Totals) => Share} of
 */

/** Those that this report can know. @returns {Score[]} */
function scores() {
  /** @type {(Score | false)[]} */
  const all = [
    site.knowsCallers && {
      counter: "DIRECT_API_COVERAGE",
      name: "Direct API coverage",
      column: "Direct API",
      help: "Of the lines of public methods and handlers, those that ran in a test that called the method itself",
      counted: "API lines",
      of: ({ api }) => ({ part: api[DIRECT], whole: sum(api) }),
    },
    {
      counter: "LINE",
      name: "Line coverage",
      column: "Lines ran",
      help: "The share of lines that ran",
      counted: "lines",
      of: ({ lines }) => ranShare(lines),
    },
    {
      counter: "BRANCH",
      name: "Branch coverage",
      column: "Branches ran",
      help: "The share of branches that ran",
      counted: "branches",
      of: ({ branches }) => ranShare(branches),
    },
    site.mutated && {
      counter: "MUTATION_SCORE",
      name: "Mutation score",
      column: "Mutation",
      help: "Of the small changes that were made to the code, those that a test noticed",
      counted: "mutants",
      of: ({ mutants }) => mutationScore(mutants),
    },
  ];
  return all.filter((score) => score !== false);
}

/** @param {Counts} counts @returns {Share} */
function ranShare(counts) {
  return { part: ran(counts), whole: sum(counts) };
}

/** @param {MutantCounts | null} mutants @returns {Share} */
function mutationScore(mutants) {
  if (!mutants) return { part: 0, whole: 0 };
  return { part: mutants.detected, whole: mutants.detected + mutants.survived + mutants.uncovered };
}

/**
 * A large percentage. That of a few mutants must not pass for that of all.
 * @param {Child} name @param {Share} share @param {string} counted
 * @param {number} open How many more have no verdict.
 * @param {Children} remarks
 */
function figure(name, { part, whole }, counted, open, ...remarks) {
  const value = tag("b", open > whole ? "–" : percent(part, whole));
  const detail = tag("span", `${number(part)} of ${number(whole)} ${counted}`);
  const caveat = open > 0 && tag("span.chip.unfinished", `${number(open)} more not judged`);
  return tag("div", tag("dt", name), tag("dd", value, detail, caveat, remarks));
}

/** A bar with its legend, and the scores. @param {Totals} totals */
function strip(totals) {
  const counts = measured(totals);
  const legend = shownReaches().map((at) => tag("span", reachLabel(at), " ", tag("b", number(counts[at]))));
  const shown = scores().map(({ counter, name, help, of }) => {
    const { part, whole } = of(totals);
    const isPartial = counter === "MUTATION_SCORE" && totals.mutants?.open;
    const label = tag("span", name, isPartial ? " so far" : null);
    return whole > 0 && element("div.score", { title: help }, tag("b", percent(part, whole)), label);
  });
  return tag("section.card.strip", tag("div.share", bar(counts), tag("div.key", legend)), shown);
}
