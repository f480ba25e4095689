// The mutants of one file: their tab, and the survivors among the lines of its source.

/** What needs the reader most comes first. */
const VERDICTS = ["survived", "unjudged", "refused", "error", "no_coverage", "timed_out", "killed"];

/** The line with what the mutant removes and adds, or else the change in words. @param {Mutant} mutant */
function mutantChange({ edit, words }) {
  if (!edit) return tag("span", capitalized(words));
  const [before, removed, added, after] = edit;
  return element("code.change", { title: words }, before, tag("del", removed), added && [tag("wbr"), tag("ins", added)], after);
}

/** @param {Mutant} mutant */
function changeText({ edit, words }) {
  return `${words} ${edit ? edit[0] + edit[1] + edit[3] : ""}`;
}

/** @param {Mutant} mutant */
function survivorRemark(mutant) {
  return tag("p.remark.survivor", mutantChange(mutant), tag("span.fate", mutant.fate));
}

/** @param {string} path @param {SourceFile} file @returns {Tab} */
function mutantsTab(path, { mutants }) {
  /** @type {Column<Mutant>[]} */
  const columns = [
    { title: "Change", value: changeText, cell: mutantChange },
    {
      title: "Line",
      style: "number",
      lowFirst: true,
      value: (mutant) => mutant.line ?? 0,
      cell: ({ line }) => line !== null && link({ text: String(line), file: path, line }),
    },
    {
      title: "Verdict",
      style: "text",
      value: ({ verdict, fate }) => `${VERDICTS.indexOf(verdict)} ${fate}`,
      cell: ({ verdict, fate }) => tag(verdict === "survived" ? "span.fate" : "span.quiet", breakable(fate)),
    },
  ];
  return { content: table({ noun: "mutant", rows: mutants, columns, sortedBy: "Verdict" }) };
}
