// Tables of test classes, and of the tests of one.

/** @typedef {{ label: string, state: string, micros: number, calls: number, part: number }} Test */

/** The states of the rows that stand for work outside any test. */
const NO_TEST = ["fixture", "shared"];

/** @returns {Promise<View>} */
async function suitesView() {
  const suites = await load("suites");
  /** @type {(Column<SuiteRow> | false)[]} */
  const columns = [
    {
      title: "Test class",
      value: (row) => `${suiteName(row.name)} ${row.name}`,
      cell: ({ name }) => [
        element("a", { href: address("suite", name) }, breakable(suiteName(name))),
        tag("small", breakable(packageOf(name))),
      ],
    },
    { title: "Tests", style: "number", value: (row) => row.tests },
    suites.some((row) => row.failed) && { title: "Failed", style: "number", value: (row) => row.failed },
    { title: "Methods called", style: "number", value: (row) => row.calls },
    { title: "Time", style: "number", value: (row) => row.micros, cell: (row) => duration(row.micros) },
  ];
  const detail = `${count(sum(suites.map((row) => row.tests)), "test")}, and what each calls directly`;
  const rows = table({ noun: "test class", rows: suites, columns, sortedBy: "Tests" });
  return { title: "Tests", content: [heading("Tests", detail), rows] };
}

/** @param {string} suite @returns {Promise<View>} */
async function suiteView(suite) {
  const tests = await allTests(suite);
  /** @type {Column<Test>[]} */
  const columns = [
    { title: "Test", value: (test) => test.label, cell: (test) => testLink(suite, test) },
    { title: "Methods called", style: "number", value: (test) => test.calls },
    { title: "Time", style: "number", value: (test) => test.micros, cell: (test) => duration(test.micros) },
  ];
  const top = heading(breakable(suiteName(suite)), breakable(packageOf(suite)), [["Tests", address("tests")]]);
  const noun = tests.some((test) => NO_TEST.includes(test.state)) ? "row" : "test";
  return { title: suiteName(suite), content: [top, table({ noun, rows: tests, columns, sortedBy: "Test" })] };
}

/** @param {string} suite */
async function allTests(suite) {
  const { parts } = await load("suite", `0:${suite}`);
  const all = await Promise.all([...Array(parts).keys()].map((part) => testsOfPart(suite, part)));
  return all.flat();
}

/** @param {string} suite @param {number} part @returns {Promise<Test[]>} */
async function testsOfPart(suite, part) {
  const { tests } = await load("suite", `${part}:${suite}`);
  return tests.map(([label, state, micros, calls]) => ({ label, state, micros, calls, part }));
}

/** @param {string} suite */
function suiteName(suite) {
  return typeName(suite) || "(no class)";
}

/** @param {string} suite @param {Test} test */
function testLink(suite, { label, state, part }) {
  return [
    link({ text: label, suite, test: label, part }),
    !["passed", ...NO_TEST].includes(state) && [" ", stateChip(state)],
  ];
}

/** @param {string} state */
function stateChip(state) {
  return tag(`span.chip.${state}`, NO_TEST.includes(state) ? "not a test" : state);
}
