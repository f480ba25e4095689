// All that the search box can find.

/**
 * @typedef {object} Entry
 * @property {string} kind
 * @property {string} name
 * @property {string} place Shown below the name, and searched too.
 * @property {(line?: number) => string} href Only a file takes the line.
 */

/** In the order in which equal matches are shown. @returns {Promise<Entry[]>} */
async function searchEntries() {
  const [index, survivors] = await Promise.all([load("search"), site.survivors > 0 ? load("survivors") : []]);
  const { files, suites, testSources, handlers, packages } = index;
  /** @param {string} kind @param {string} view @param {string} path @returns {Entry} */
  const source = (kind, view, path) => {
    return { kind, name: lastPart(path, "/"), place: path, href: (line) => address(view, path, { line }) };
  };
  /** @param {string} kind @param {string} name @param {string} place @param {Link} target @returns {Entry} */
  const linked = (kind, name, place, target) => ({ kind, name, place, href: () => addressOf(target) ?? "#/" });
  /** @param {Survivor} survivor */
  const survivorEntry = ({ method, words, edit }) => {
    const [before, removed, , after] = edit ?? [];
    const code = edit ? ` ${before}${removed}${after}` : "";
    return linked("Survivor", `${method.text}: ${words}`, placeOf(method) + code, method);
  };
  return [
    ...files.map(([path]) => source("File", "file", path)),
    ...handlers.flatMap(({ routes, method }) => routes.map((route) => linked("Handler", route, method.text, method))),
    ...files.flatMap(([file, methods]) =>
      methods.map(([text, line]) => linked("Method", text, file, { text, file, line: line ?? undefined })),
    ),
    ...packages.map((name) => ({ kind: "Package", name, place: "", href: () => address("package", name) })),
    ...survivors.map(survivorEntry),
    ...suites.map(([suite]) => linked("Tests", suiteName(suite), suite, { text: suite, suite })),
    ...testSources.map((path) => source("Test file", "test-source", path)),
    ...suites.flatMap(([suite, tests]) =>
      tests.map(([test, part]) => linked("Test", `${suiteName(suite)}.${test}`, suite, { text: test, suite, test, part })),
    ),
  ];
}
