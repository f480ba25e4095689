// The mutants of the whole project: its score, all survivors, and the scores of its modules, packages and classes.

/** @typedef {{ name: string, detail?: string, href: string, scope: Scope, mutants: MutantCounts }} ScoreRow */

/** @param {string} part @returns {Promise<View>} */
async function mutationView(part) {
  if (!site.mutated) throw new Error("This report has no mutants. Run mutate to get them.");
  const mutation = await load("mutation");
  const tabs = tabBar("mutants", part, [
    { key: "", title: "Survivors" },
    { key: "classes", title: "Classes" },
    { key: "packages", title: "Packages" },
    site.modules > 0 && { key: "modules", title: "Modules" },
    mutation.pseudoTested.length > 0 && { key: "pseudo-tested", title: "Pseudo-tested" },
  ]);
  const top = heading("Mutants", "Small changes to the code. A survivor is one that no test noticed.");
  return { title: "Mutants", content: [top, mutationCard(mutation), tabs, await mutationPart(part, mutation)] };
}

/** @param {string} part @param {Mutation} mutation */
async function mutationPart(part, { modules, packages, classes, pseudoTested }) {
  if (part === "modules") return scoresTable("module", modules.flatMap(codeScoreRow));
  if (part === "packages") return scoresTable("package", packages.flatMap(codeScoreRow));
  if (part === "classes") return scoresTable("class", classes.map(classScoreRow));
  if (part === "pseudo-tested") return pseudoTestedTable(pseudoTested);
  return survivorsTable(await load("survivors"));
}

/** @param {Mutation} mutation */
function mutationCard({ mutants, verdicts, byReach, comparison }) {
  const whole = figure("Mutation score", mutationScore(mutants), "mutants", mutants.open);
  const reached = byReach.filter(({ score }) => score.whole > 0);
  const shares = reached.map(({ reach, score }) => `${percent(score.part, score.whole)} in ${site.reaches[reach].name} code`);
  const legend = verdictParts(mutants).map(({ look, name, size }) =>
    tag("span.reach", tag(`i.mark.${look}`), name, tag("b", number(size))),
  );
  const drawDetails = () => [
    tag("p", `${verdicts}.`),
    shares.length > 0 && tag("p.by-reach", `Of the mutants that tests reach, they detect ${shares.join(", ")}.`),
    comparison && tag("p", `${capitalized(comparison)}.`),
  ];
  const details = fold("verdicts", "All verdicts, and direct against indirect code", drawDetails);
  return tag("section.card.mutation", tag("dl.scores", whole), tag("div", verdictBar(mutants), tag("div.key", legend), details));
}

/** @param {MutantCounts} mutants */
function verdictParts({ detected, survived, uncovered }) {
  return [
    { look: "detected", name: "detected", size: detected },
    { look: "survived", name: "survived", size: survived },
    { look: "missed", name: "no coverage", size: uncovered },
  ];
}

/** @param {MutantCounts} mutants */
function verdictBar(mutants) {
  const parts = verdictParts(mutants).filter(({ size }) => size > 0);
  const label = parts.map(({ name, size }) => `${number(size)} ${name}`).join(", ");
  const drawn = parts.map(({ look, size }) => element(`i.${look}`, { style: `flex-grow:${size}` }));
  return element("span.bar", { role: "img", "aria-label": label, title: label }, drawn);
}

/** @param {Survivor[]} survivors */
function survivorsTable(survivors) {
  if (survivors.length === 0) return tag("section.card", tag("p.empty", "No mutant survived."));
  const isInScope = scopeMatcher();
  const ranked = survivors.map((survivor, rank) => ({ ...survivor, rank, file: survivor.method.file }));
  /** @type {Column<(typeof ranked)[number]>[]} */
  const columns = [
    {
      title: "Place",
      style: "wide",
      value: ({ method, route, harm }) => `${placeOf(method)} ${method.text} ${route ?? ""} ${harm}`,
      cell: (survivor) => [findingLink(survivor), tag("small.below", placeOf(survivor.method))],
    },
    { title: "Change", style: "long", value: changeText, cell: mutantChange },
    {
      title: "Harm",
      help: "What such a bug would cost",
      style: "long harm",
      value: ({ rank }) => -rank,
      cell: ({ harm, fate }) => [capitalized(harm), tag("small.below", fate)],
    },
  ];
  return table({ noun: "survivor", rows: ranked.filter(isInScope), columns, sortedBy: "Harm", tools: scopeChips() });
}

/** None for a part without mutants. @param {CodeRow} row @returns {ScoreRow[]} */
function codeScoreRow(row) {
  const { mutants } = row.totals;
  const scope = rowScope(row);
  return mutants ? [{ name: rowName(row), href: address("mutants", "classes", scope), scope, mutants }] : [];
}

/** @param {ClassRow} row @returns {ScoreRow} */
function classScoreRow({ name, file, package: detail, module, mutants }) {
  const href = address("file", file, { tab: "mutants" });
  return { name, detail, href, scope: { module, package: detail, class: name }, mutants };
}

/** @param {string} noun @param {ScoreRow[]} rows */
function scoresTable(noun, rows) {
  const isInScope = scopeMatcher();
  /** @param {ScoreRow} row */
  const score = (row) => mutationScore(row.mutants);
  const shorten = packageShortener(rows.map((row) => row.detail ?? row.name));
  /** @type {(Column<ScoreRow> | false)[]} */
  const columns = [
    {
      title: capitalized(noun),
      value: ({ name, detail = "" }) => `${name} ${detail}`,
      cell: ({ name, detail, href }) => [
        element("a", { href }, noun === "package" ? shorten(name) : breakable(name)),
        detail && tag("small", shorten(detail)),
      ],
    },
    shareColumn("Score", "The share of its mutants that tests detect", score),
    {
      title: "Split",
      style: "graph",
      value: ({ mutants }) => mutants.survived + mutants.uncovered,
      cell: ({ mutants }) => verdictBar(mutants),
    },
    { title: "Detected", style: "number", value: (row) => row.mutants.detected },
    countColumn("Survived", (row) => row.mutants.survived, (row) => address("mutants", "", row.scope)),
    { title: "No coverage", style: "number", value: (row) => row.mutants.uncovered },
    rows.some((row) => row.mutants.open > 0) && { title: "No verdict", style: "number", value: (row) => row.mutants.open },
  ];
  const shown = rows.filter((row) => isInScope(row.scope));
  return table({ noun, rows: shown, columns, sortedBy: "Survived", tools: scopeChips() });
}

/** @param {Mutation["pseudoTested"]} methods */
function pseudoTestedTable(methods) {
  /** @type {Column<Mutation["pseudoTested"][number]>[]} */
  const columns = [
    { title: "Method", value: ({ method }) => method.text, cell: ({ method }) => link(method) },
    { title: "Survived", style: "number", value: ({ survived }) => survived },
  ];
  const tools = tag("span", "Tests run these methods, yet detect none of their mutants.");
  return table({ noun: "method", rows: methods, columns, sortedBy: "Survived", tools });
}
