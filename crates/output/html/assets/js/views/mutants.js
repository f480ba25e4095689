// Mutants: their card in the overview, their tab, and the survivors among the lines of a source.

const MUTANT_ROWS_UNFOLDED = 5;

/** @param {MutationSummary} summary */
function mutationCard({ headline, verdicts, scores, comparison, pseudoTested, survivors }) {
  const shares = scores.map(
    ([reach, part, whole]) =>
      whole > 0 &&
      tag(
        "div",
        tag("dt", reachLabel(reach)),
        tag("dd", tag("b", percent(part, whole)), `${number(part)} of ${count(whole, "reached mutant")}`),
      ),
  );
  const files = survivors.map(([path, survived]) => {
    const href = address("file", path, { tab: "mutants" });
    return { name: element("a", { href }, lastPart(path, "/")), survived };
  });
  files.sort((a, b) => b.survived - a.survived);
  return card(
    capitalized(headline),
    tag("span.quiet", verdicts),
    tag("dl.scores", shares),
    comparison && tag("p.comparison", `${capitalized(comparison)}.`),
    tag(
      "div.survivals",
      survivalList("Most survivors", files),
      survivalList(
        "Pseudo-tested: tests run these, yet no mutant dies",
        pseudoTested.map(([method, survived]) => ({ name: link(method), survived })),
      ),
    ),
  );
}

/** @param {string} title @param {{ name: Child, survived: number }[]} entries */
function survivalList(title, entries) {
  const rows = entries.map(({ name, survived }) => tag("li", name, tag("span.quiet", count(survived, "survivor"))));
  const rest = rows.slice(MUTANT_ROWS_UNFOLDED);
  return (
    rows.length > 0 &&
    tag(
      "div",
      tag("h3", title),
      tag("ul", rows.slice(0, MUTANT_ROWS_UNFOLDED)),
      rest.length > 0 && tag("details.rest", tag("summary", `${number(rest.length)} more`), tag("ul", rest)),
    )
  );
}

/** The line with what the mutant removes and adds, or else the change in words. @param {Mutant} mutant */
function mutantChange({ edit, words }) {
  if (!edit) return tag("span", capitalized(words));
  const [before, removed, added, after] = edit;
  return element("code.change", { title: words }, before, tag("del", removed), added && tag("ins", added), after);
}

/** What goes below each line. @param {Mutant[]} mutants */
function survivorRemarks(mutants) {
  /** @type {Map<number | null, HTMLElement[]>} */
  const below = new Map();
  for (const mutant of mutants.filter(({ verdict }) => verdict === "survived")) {
    const remark = tag("p.remark.survivor", mutantChange(mutant), tag("span.fate", mutant.fate));
    below.set(mutant.line, [...(below.get(mutant.line) ?? []), remark]);
  }
  return below;
}

/** @param {string} path @param {SourceFile} file @returns {Tab} */
function mutantsTab(path, { mutants }) {
  const order = ["survived", "unjudged", "refused", "error", "no_coverage", "timed_out", "killed"];
  /** @type {Column<Mutant>[]} */
  const columns = [
    {
      title: "Change",
      value: (mutant) => `${mutant.words} ${mutant.edit?.join("") ?? ""}`,
      cell: mutantChange,
    },
    {
      title: "Line",
      style: "number",
      value: (mutant) => mutant.line ?? 0,
      cell: ({ line }) => line !== null && link({ text: String(line), file: path, line }),
    },
    {
      title: "Verdict",
      value: ({ verdict, fate }) => `${order.indexOf(verdict)} ${fate}`,
      cell: ({ verdict, fate }) => tag(verdict === "survived" ? "span.chip.failed" : "span.quiet", fate),
    },
  ];
  return { content: table("mutant", mutants, columns, "Verdict") };
}
