// The first view: how the lines divide, what to do next, and where the gaps are.

const NOTICES_UNFOLDED = 3;

/** @returns {Promise<View>} */
async function overviewView() {
  const data = await load("overview");
  const time =
    site.recorded && new Date(site.recorded).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  const all =
    site.findings > data.findings.length && element("a", { href: address("findings") }, `All ${number(site.findings)}`);
  const todo = data.findings.length
    ? tag("ol.findings", data.findings.map(findingItem))
    : tag("p.empty", site.allClear);
  return {
    title: "",
    content: [
      heading(site.name, [capitalized(data.headline), time ? tag("time", time) : null]),
      notices(
        data.notices.filter(({ warns }) => warns),
        data.moreNotices,
      ),
      data.check && rules(data.check),
      sum(data.counts) > 0 && [
        hero(data),
        data.mutation && mutationCard(data.mutation),
        tag(
          "div.pair",
          card("Worth a test", all, todo),
          card(
            "Where the gaps are",
            tag("span.quiet", `Area is ${plural(data.unit)}`),
            treemap(data.packages, data.files),
          ),
        ),
        data.packages.length > 1
          ? codeTable("package", data.packages)
          : data.files.length > 0 && codeTable("file", data.files),
      ],
      notices(
        data.notices.filter(({ warns }) => !warns),
        0,
      ),
      tag("footer", `Firsthand ${site.version}`),
    ],
  };
}

/** @param {Overview} overview */
function hero({ counts, totals, unit }) {
  /** @param {string} name @param {number} part @param {number} whole @param {string} what */
  const score = (name, part, whole, what) =>
    whole > 0 &&
    tag(
      "div",
      tag("dt", name),
      tag("dd", tag("b", percent(part, whole)), `${number(part)} of ${number(whole)} ${what}`),
    );
  const { api, lines, branches } = totals;
  const legend = shownReaches().map((at) =>
    tag(
      "div",
      tag("dt", reachLabel(at), tag("b", number(counts[at])), tag("span.quiet", percent(counts[at], sum(counts)))),
      tag("dd", capitalized(site.reaches[at].meaning)),
    ),
  );
  return tag(
    "section.card.hero",
    tag(
      "dl.scores",
      site.knowsCallers && [
        score("Direct API coverage", api[DIRECT], sum(api), "API lines are direct"),
        score("Direct ratio", lines[DIRECT], lines[DIRECT] + lines[INDIRECT], "direct or indirect lines"),
      ],
      score(`${capitalized(unit)} coverage`, ran(counts), sum(counts), `${plural(unit)} ran`),
      score("Branch coverage", ran(branches), sum(branches), "branches ran"),
    ),
    bar(counts),
    tag("dl.legend", legend),
  );
}

/** @param {NonNullable<Overview["check"]>} check */
function rules(check) {
  const rows = check.rules.map(({ rule, passed, message }) =>
    tag(
      "li",
      tag(passed ? "span.chip.passed" : "span.chip.failed", passed ? "passed" : "failed"),
      tag("span", capitalized(message)),
      tag("code", rule),
    ),
  );
  return card(capitalized(check.headline), null, tag("ul.rules", rows));
}

/** @param {Overview["notices"]} all @param {number} more How many the report leaves out. */
function notices(all, more) {
  const drawn = all.map(({ message, warns }) => notice([tag("b", warns ? "Warning: " : "Note: "), message], warns));
  const rest = drawn.slice(NOTICES_UNFOLDED);
  const beyond = more > 0 && notice(`The JSON report has ${number(more)} more.`, false);
  return [
    drawn.slice(0, NOTICES_UNFOLDED),
    rest.length > 0 && tag("details.rest", tag("summary", `${number(rest.length)} more`), rest, beyond),
  ];
}
