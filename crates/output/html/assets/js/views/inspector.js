// The panel beside the source: the file's methods, or the tests of the chosen line.

/** @typedef {{ suite: string, tests: number[] }} TestGroup Tests are positions in their class. */

const GROUPS_PER_BATCH = 12;
const TESTS_PER_BATCH = 10;
/** The names of each further class are loaded only if the user unfolds it. */
const GROUPS_UNFOLDED = 3;

/** @param {string} path @param {SourceFile} file */
function outline(path, { methods }) {
  const items = methods.map(({ owner, name, route, line, reach, lines }, at) => [
    owner !== methods[at - 1]?.owner && tag("h3", breakable(owner)),
    element(
      line ? "a" : "p",
      { href: line && address("file", path, { line }), title: name },
      mark(reach),
      tag("span", route ?? name),
      bar(lines),
    ),
  ]);
  const keys = [tag("kbd", "j"), tag("kbd", "k"), " line ", tag("kbd", "n"), tag("kbd", "p"), " gap"];
  return [
    tag("p.hint", tag("span", site.knowsCallers && "Click a line for its tests"), tag("span", keys)),
    tag("div.outline", items),
  ];
}

/** @param {string} path @param {SourceFile} file @param {Line} line @param {() => void} close */
function inspectLine(path, file, line, close) {
  const { number, reach, taken, branches } = line;
  const method = file.methods[line.method];
  const findings = method.findings.filter((finding) => isAboutMethod(finding) || finding.method.line === number);
  const callsStopShort = reach === INDIRECT && method.reach === DIRECT;
  const meaning = callsStopShort ? "the tests that call this method do not get this far" : site.reaches[reach].meaning;
  const tests = element("div.tests", { "aria-live": "polite" });
  if (reach < UNKNOWN && site.knowsCallers) {
    load("hits", path).then(
      (hits) => fill(tests, testsOfLine(hits, number)),
      (error) => fill(tests, failure(error)),
    );
  }
  return [
    tag(
      "div.title",
      tag("h2", `Line ${number}`),
      reachLabel(reach),
      element("button.close", { click: close, "aria-label": "Close" }, "×"),
    ),
    tag(
      "div.facts",
      method.route && tag("p.name", breakable(method.route)),
      tag("p.name", breakable(method.name)),
      tag("p", capitalized(meaning), ". ", branches > 0 && `${taken} of ${count(branches, "branch")} ran.`),
      method.excuse && tag("p.quiet", capitalized(excuseNote(method.excuse)), "."),
      findings.length > 0 ? findings.map((finding) => tag("p", findingText(finding))) : tag("p", sentence(method.cause)),
      method.family &&
        tag("p", element("a", { href: address("family", method.family) }, "Compare it with its siblings")),
      method.through.length > 0 && [
        tag("h3", "Most likely reached through"),
        tag(
          "ul",
          method.through.map((caller) => tag("li", link(caller))),
        ),
      ],
    ),
    tests,
  ];
}

/** @param {Hits} hits @param {number} line */
function testsOfLine({ suites, methods }, line) {
  const paths = methods.flat().filter((path) => path.lines.includes(line));
  const [, , testCount = 0] = suites.at(-1) ?? [];
  const reachByTest = new Int8Array(testCount).fill(MISSED);
  // Where methods share a line, a test that calls any of them is direct.
  for (const { direct, tests } of [...paths.filter((path) => !path.direct), ...paths.filter((path) => path.direct)]) {
    let end = 0;
    for (let at = 0; at < tests.length; at += 2) {
      const start = end + tests[at];
      end = start + tests[at + 1];
      reachByTest.fill(direct ? DIRECT : INDIRECT, start, end);
    }
  }
  /** @param {number} wanted @returns {TestGroup[]} */
  const groups = (wanted) =>
    suites
      .map(([suite, first, end]) => ({
        suite,
        tests: [...Array(end - first).keys()].filter((at) => reachByTest[first + at] === wanted),
      }))
      .filter((group) => group.tests.length > 0)
      .sort((a, b) => b.tests.length - a.tests.length);
  const direct = groups(DIRECT);
  const others = groups(INDIRECT);
  return [
    testSection("direct", line, direct, GROUPS_UNFOLDED),
    testSection("others", line, others, GROUPS_UNFOLDED - direct.length),
  ];
}

/** @param {"direct" | "others"} kind @param {number} line @param {TestGroup[]} groups @param {number} unfolded */
function testSection(kind, line, groups, unfolded) {
  if (groups.length === 0) return null;
  const title = kind === "direct" ? "Called directly by" : "Reached through other code by";
  const id = `${line}:${kind}`;
  const list = tag("div");
  /** @param {TestGroup} group @param {number} at */
  const drawGroup = (group, at) => testGroup(`${id}:${group.suite}`, group, at < unfolded);
  const more = inBatches(id, list, groups, GROUPS_PER_BATCH, drawGroup);
  const all = number(sum(groups.map((group) => group.tests.length)));
  return element("section", { "data-tests": kind }, tag("h3", title, tag("span.chip", all)), list, more);
}

/** @param {string} id @param {TestGroup} group @param {boolean} open */
function testGroup(id, { suite, tests }, open) {
  const list = tag("ul");
  /** @param {number} test */
  const find = async (test) => {
    const part = await testsOfPart(suite, Math.floor(test / site.testsPerPart));
    return part[test % site.testsPerPart];
  };
  /** @param {number} test */
  const item = (test) => {
    const made = tag("li");
    find(test).then(
      (found) => fill(made, testLink(suite, found)),
      (error) => fill(made, failure(error)),
    );
    return made;
  };
  const name = element("span", { title: suite }, breakable(suiteName(suite)));
  const summary = [name, tag("span.quiet", number(tests.length))];
  return fold(id, summary, () => [list, inBatches(id, list, tests, TESTS_PER_BATCH, item)], open);
}
