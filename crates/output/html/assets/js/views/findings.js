// The ranked list of what is worth a test.

/** @type {Record<string, { label: string, reach: number }>} */
const FINDING_KINDS = {
  untested_sibling: { label: "Sibling is tested", reach: MISSED },
  never_ran: { label: "Never ran", reach: MISSED },
  indirect_gap: { label: "Indirect, with a gap", reach: INDIRECT },
  only_in_passing: { label: "Only in passing", reach: INDIRECT },
  small_never_ran: { label: "Small", reach: MISSED },
};
const FINDINGS_PER_BATCH = 50;
/** Kept for going back. */
const findingsFilter = { choice: 0, query: "" };

/** @returns {Promise<View>} */
async function findingsView() {
  const findings = await load("findings");
  const top = heading(
    "To do",
    "What is worth a test, best first. Logic that never ran leads, and trivial methods are left out.",
  );
  if (findings.length === 0)
    return { title: "To do", content: [top, tag("section.card", tag("p.empty", site.allClear))] };

  const kinds = Object.keys(FINDING_KINDS).filter((kind) => findings.some((finding) => finding.kind === kind));
  const list = tag("ol.findings");
  const foot = tag("div");
  const ranked = findings.map((finding, at) => {
    const text = [finding, ...finding.rest].flatMap(({ method, advice }) => [
      method.file,
      method.text,
      ...advice.map((part) => part.text),
    ]);
    return { finding, at, text: text.join(" ") };
  });
  const draw = () => {
    const kind = kinds[findingsFilter.choice - 1];
    const matches = matcher(findingsFilter.query);
    const found = ranked.filter(({ finding, text }) => (!kind || finding.kind === kind) && matches(text));
    const more = inBatches(list, found, FINDINGS_PER_BATCH, ({ finding, at }) => findingItem(finding, at));
    fill(foot, more, found.length === 0 && tag("p.empty", "Nothing matches."));
  };
  draw();
  const choices = kinds.map((kind) => [
    FINDING_KINDS[kind].label,
    tag("small", number(findings.filter((finding) => finding.kind === kind).length)),
  ]);
  const tools = tag(
    "div.tools",
    switcher("Kind", ["All", ...choices], findingsFilter.choice, (choice) => {
      findingsFilter.choice = choice;
      draw();
    }),
    filterField("Filter findings", findingsFilter.query, (query) => {
      findingsFilter.query = query;
      draw();
    }),
  );
  return { title: "To do", content: [top, tag("section.card.table", tools, list, foot)] };
}

/** @param {Finding} finding @param {number} at */
function findingItem(finding, at) {
  const { file, line } = finding.method;
  const rest = finding.rest.map((other) =>
    tag("li", link(other.method), " ", tag("span.quiet", other.problem.map(link))),
  );
  return tag(
    "li",
    tag("span.rank", number(at + 1)),
    tag(
      "div",
      tag("h3", link(finding.method)),
      tag("p", mark(FINDING_KINDS[finding.kind].reach), findingText(finding)),
      rest.length > 0 && tag("details", tag("summary", `${number(rest.length)} more like it`), tag("ul", rest)),
    ),
    element("span.place", { title: file }, lastPart(file ?? "", "/"), line ? `:${line}` : ""),
  );
}

/** @param {Finding} finding */
function findingText({ problem, advice }) {
  return tag("span", sentence(problem), ". ", advice.length > 0 && [sentence(advice), "."]);
}
