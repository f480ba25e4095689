// The search box, which finds files, methods and tests from any view.

/** @typedef {{ kind: string, name: string, place: string, href: () => string }} Entry */

const RESULTS_SHOWN = 40;

/** @returns {Promise<Entry[]>} */
async function searchEntries() {
  const { files, suites } = await load("search");
  return [
    ...files.map(([path]) => ({
      kind: "File",
      name: lastPart(path, "/"),
      place: path,
      href: () => address("file", path),
    })),
    ...files.flatMap(([path, methods]) =>
      methods.map(([name, line]) => ({
        kind: "Method",
        name,
        place: path,
        href: () => address("file", path, { line }),
      })),
    ),
    ...suites.map(([suite]) => ({
      kind: "Tests",
      name: suiteName(suite),
      place: suite,
      href: () => address("suite", suite),
    })),
    ...suites.flatMap(([suite, tests]) =>
      tests.map(([name, part]) => {
        const href = () => address("test", suite, { name, part: part || null });
        return { kind: "Test", name: `${suiteName(suite)}.${name}`, place: suite, href };
      }),
    ),
  ];
}

/** Whole names come first, then those that start with the query. @param {Entry[]} entries @param {string} query */
function bestEntries(entries, query) {
  const wanted = query.trim().toLowerCase().replace(/#|::/g, ".");
  const matches = matcher(wanted);
  /** @param {Entry} entry */
  const rank = ({ name, place }) => {
    const at = name.toLowerCase().indexOf(wanted);
    if (at < 0) return matches(name) ? 3 : matches(`${place.replaceAll("/", ".")} ${place} ${name}`) ? 4 : -1;
    if (at > 0 && name[at - 1] !== ".") return 2;
    return /\w/.test(name[at + wanted.length] ?? "") ? 1 : 0;
  };
  /** @type {Entry[][]} */
  const ranks = [[], [], [], [], []];
  for (const entry of entries) ranks[rank(entry)]?.push(entry);
  return ranks.flatMap((found) => found.slice(0, RESULTS_SHOWN)).slice(0, RESULTS_SHOWN);
}

/** Adds the box to the page, and returns what opens it. */
function searchBox() {
  /** @type {Promise<Entry[]> | undefined} */
  let entries;
  let chosen = 0;
  const results = element("div.results", { id: "results", role: "listbox", "aria-label": "Results" });
  /** @param {number} next */
  const choose = (next) => {
    const options = [...results.querySelectorAll("a")];
    chosen = Math.max(0, Math.min(next, options.length - 1));
    options.forEach((option, at) => option.setAttribute("aria-selected", String(at === chosen)));
    options[chosen]?.scrollIntoView({ block: "nearest" });
    field.setAttribute("aria-activedescendant", `result${chosen}`);
  };
  /** @param {Entry} entry @param {number} at */
  const option = ({ kind, name, place, href }, at) => {
    const attributes = { id: `result${at}`, role: "option", tabindex: -1, href: href(), click: () => dialog.close() };
    return element("a", attributes, tag("span.chip", kind), tag("b", name), tag("small", place));
  };
  const update = async () => {
    try {
      const found = bestEntries(await (entries ??= searchEntries()), field.value);
      fill(results, found.map(option), found.length === 0 && tag("p.empty", "Nothing matches."));
      choose(0);
    } catch (error) {
      fill(results, failure(error));
    }
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(chosen + (event.key === "ArrowUp" ? -1 : 1));
    else if (event.key === "Enter") results.querySelectorAll("a")[chosen]?.click();
    else return;
    event.preventDefault();
  };
  const label = "Find a file, method or test";
  const combo = { role: "combobox", "aria-controls": "results", "aria-expanded": "true", "aria-label": label };
  const field = /** @type {HTMLInputElement} */ (
    element("input", { ...combo, placeholder: label, input: update, keydown })
  );
  const click = (/** @type {MouseEvent} */ event) => event.target === dialog && dialog.close();
  const dialog = /** @type {HTMLDialogElement} */ (
    element("dialog.search", { "aria-label": "Search", click }, field, results)
  );
  document.body.append(dialog);
  return () => {
    if (!dialog.open) dialog.showModal();
    field.select();
    update();
  };
}
