// The first view: the figures that rules judge, what to do next, and where the gaps are.

/** More would push what to do out of the window. */
const NOTICES_UNFOLDED = 1;
const FAILURES_UNFOLDED = 2;

/** @returns {Promise<View>} */
async function overviewView() {
  const data = await load("overview");
  const { notices: all, moreNotices, findings, modules, packages, files } = data;
  const time =
    site.recorded && new Date(site.recorded).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const more = findings.length > 0 && element("a", { href: address("findings") }, `All ${number(site.findings)}`);
  const todo = findings.length > 0 ? tag("ol.findings", findings.map(findingItem)) : tag("p.empty", site.allClear);
  const area = tag("span.quiet", `Area is ${plural(data.unit)}`);
  return {
    title: "",
    content: [
      tag("div.masthead", heading(site.name, capitalized(data.headline)), time ? tag("time", time) : null),
      notices("warnings", all.filter(({ warns }) => warns), moreNotices),
      sum(data.counts) > 0 && mainFigures(data),
      data.check && rules(data.check),
      sum(data.counts) > 0 && [
        tag("div.pair", card("Worth a test", more, todo), linesCard(data)),
        modules.length > 0 && codeTable("module", modules, "modules."),
        card("Where the gaps are", area, treemap(packages, files, address("code", "packages", { sort: "lines" }))),
        packages.length > 1 ? codeTable("package", packages) : files.length > 0 && codeTable("file", files),
      ],
      notices("notes", all.filter(({ warns }) => !warns), 0),
      tag("footer", `Firsthand ${site.version}`),
    ],
  };
}

/** Each has the bounds of the rules that judged just these numbers. @param {Overview} overview */
function mainFigures({ totals, check }) {
  const figures = scores().map(({ counter, name, help, counted, of }) => {
    const share = of(totals);
    const bounds = (check?.rules ?? []).map(({ passed, ratio }) => {
      if (ratio?.counter !== counter || ratio.judged.part !== share.part || ratio.judged.whole !== share.whole) return null;
      return verdictChip(passed, `: minimum ${ratio.minimum}`);
    });
    const isMutation = counter === "MUTATION_SCORE";
    const title = element(isMutation ? "a" : "span", { title: help, href: isMutation && address("mutants") }, name);
    const open = isMutation ? (totals.mutants?.open ?? 0) : 0;
    return share.whole + open > 0 && figure(title, share, counted, open, bounds);
  });
  const shown = figures.filter(Boolean);
  return shown.length > 0 && tag("dl.card.scores", shown);
}

/** How the lines divide, and the other numbers that a rule can ask for. @param {Overview} overview */
function linesCard({ counts, unit, totals, indirectMethods, siblingCandidates }) {
  const legend = shownReaches().map((at) =>
    tag(
      "div",
      tag("dt", reachLabel(at), tag("b", number(counts[at])), tag("span.quiet", percent(counts[at], sum(counts)))),
      tag("dd", capitalized(site.reaches[at].meaning)),
    ),
  );
  /** @param {Child} name @param {string} value */
  const fact = (name, value) => tag("div", tag("dt", name), tag("dd", value));
  const { lines } = totals;
  const ratio = element("span", { title: "Of the lines that are direct or indirect, the direct ones" }, "Direct ratio");
  const facts = [
    site.knowsCallers && [
      fact(ratio, percent(lines[DIRECT], lines[DIRECT] + lines[INDIRECT])),
      fact(element("a", { href: address("code", "indirect") }, "Indirect methods"), number(indirectMethods)),
    ],
    fact(element("a", { href: address("siblings") }, "Sibling candidates"), number(siblingCandidates)),
  ];
  return card(`How the ${plural(unit)} ran`, null, bar(counts), tag("dl.legend", legend), tag("dl.counts", facts));
}

/** @param {boolean} passed @param {string} detail */
function verdictChip(passed, detail = "") {
  return passed ? tag("span.chip.passed", "passed", detail) : tag("span.chip.failed", "failed", detail);
}

/** Only the first failures show at once. @param {NonNullable<Overview["check"]>} check */
function rules({ passed, headline, rules: outcomes }) {
  const first = outcomes.filter((outcome) => !outcome.passed).slice(0, FAILURES_UNFOLDED);
  const rest = outcomes.filter((outcome) => !first.includes(outcome));
  const drawRest = () => tag("ul.rules", rest.map(ruleItem));
  const title = tag("b", capitalized(headline));
  if (passed) return tag("section.notice.offer", fold("rules", title, drawRest));
  const folded = rest.length > 0 && fold("rules", count(rest.length, "other rule"), drawRest);
  return tag("section.notice.fails", title, tag("ul.rules", first.map(ruleItem)), folded);
}

/** @param {RuleOutcome} outcome */
function ruleItem({ rule, passed, message, fixes }) {
  const drawFixes = () => fixes.map(({ method, advice }) => tag("p", link(method), " ", tag("span.quiet", advice.map(link))));
  const folded = fixes.length > 0 && fold(`fixes:${rule}`, "Where tests would help most", drawFixes);
  return tag("li", verdictChip(passed), tag("span", withCode(capitalized(message))), folded, tag("code", rule));
}

/** @param {string} id @param {Overview["notices"]} all @param {number} omitted How many the report leaves out. */
function notices(id, all, omitted) {
  if (all.length === 0) return null;
  const drawn = all.map(({ message, warns }) => tag("p", tag("b", warns ? "Warning: " : "Note: "), withCode(message)));
  const rest = drawn.slice(NOTICES_UNFOLDED);
  const beyond = omitted > 0 && tag("p", `The JSON report has ${number(omitted)} more.`);
  return tag(
    all[0].warns ? "section.notice.warns" : "section.notice",
    drawn.slice(0, NOTICES_UNFOLDED),
    rest.length > 0 && fold(id, `${number(rest.length)} more`, () => [rest, beyond]),
  );
}
