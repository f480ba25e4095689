// The ranked list of what is worth a test.

/** @type {Record<string, { label: string, mark: string }>} */
const FINDING_KINDS = {
  survivor: { label: "Has survivors", mark: "survived" },
  untested_sibling: { label: "Sibling is tested", mark: "missed" },
  never_ran: { label: "Never ran", mark: "missed" },
  missed_branch: { label: "Missed branch", mark: "missed" },
  indirect_gap: { label: "Indirect, with a gap", mark: "indirect" },
  only_in_passing: { label: "Only in passing", mark: "indirect" },
  small_never_ran: { label: "Small", mark: "missed" },
};
const FINDINGS_PER_BATCH = 50;

/** @returns {Promise<View>} */
async function findingsView() {
  const findings = await load("findings");
  const top = heading("To do", "What is worth a test, by what a bug there would cost");
  if (findings.length === 0) {
    return { title: "To do", content: [top, tag("section.card", tag("p.empty", site.allClear))] };
  }

  const isInScope = scopeMatcher();
  /** @param {Finding} finding */
  const concerns = (finding) => isInScope({ module: finding.module, package: finding.package, file: finding.method.file });
  const all = findings.map((finding, at) => ({ finding, at, text: searchedText(finding) }));
  const ranked = all.filter(({ finding }) => [finding, ...finding.rest].some(concerns));
  const byKind = groupBy(ranked, ({ finding }) => finding.kind);

  const list = tag("ol.findings");
  const foot = tag("div");
  const status = element("span.quiet", { role: "status" });
  const draw = () => {
    const matches = matcher(filter.value);
    const found = (byKind.get(option("kind") ?? "") ?? ranked).filter(({ text }) => matches(text));
    const id = `${option("kind")}:${filter.value}`;
    const more = inBatches(id, list, found, FINDINGS_PER_BATCH, ({ finding, at }) => findingItem(finding, at));
    fill(foot, more, found.length === 0 && noMatch(filter));
    fill(status, found.length < all.length && `${number(found.length)} of `, count(all.length, "finding"));
  };
  const filter = filterField("Filter findings", "filter", draw);
  const choices = Object.entries(FINDING_KINDS).flatMap(([id, { label }]) => {
    const own = byKind.get(id);
    return own ? [{ id, label: [label, tag("small", number(own.length))] }] : [];
  });
  const kinds = choices.length > 1 && switcher("kind", [{ id: "all", label: "All" }, ...choices], draw);
  draw();
  const tools = tag("div.tools", scopeChips(), filter, status);
  return { title: "To do", content: [top, kinds, tag("section.card.table", tools, list, foot)] };
}

/** @param {Finding} finding @returns {string} */
function searchedText({ method, route, package: name, problem, more, advice, rest }) {
  const words = [...problem, ...more, ...advice].map((part) => part.text).join("");
  return [method.text, method.file, route, name, words, ...rest.map(searchedText)].join(" ");
}

/** @param {Finding} finding @param {number} at */
function findingItem(finding, at) {
  const { kind, method, route, rest } = finding;
  /** @param {Finding} other */
  const folded = (other) => tag("li", findingLink(other), " ", tag("span.quiet", other.problem.map(link)));
  const { label, mark: shape } = FINDING_KINDS[kind];
  return tag(
    "li",
    tag("span.rank", number(at + 1)),
    tag(
      "div",
      tag(
        "div.subject",
        tag("h3", findingLink(finding)),
        element("span.place", { title: route ? method.text : method.file }, placeOf(method)),
      ),
      tag("p", element(`i.mark.${shape}`, { role: "img", "aria-label": label, title: label }), findingText(finding)),
      rest.length > 0 && fold(`finding:${at}`, `${number(rest.length)} more like it`, () => tag("ul", rest.map(folded))),
    ),
  );
}

/** A handler goes by its route. @param {{ method: Link, route: string | null }} finding */
function findingLink({ method, route }) {
  return link({ ...method, text: route ?? method.text });
}

/** @param {Finding} finding */
function findingText({ problem, more, advice }) {
  const rest = [sentence(advice), sentence(more)].filter(Boolean);
  return tag("span", tag("span.problem", sentence(problem)), rest.map((text) => tag("span.advice", text)));
}
