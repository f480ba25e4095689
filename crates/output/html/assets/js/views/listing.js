// The source tab: the code with each line in its class, and beside it the inspector.

/**
 * @typedef {object} Line
 * @property {number} number
 * @property {number} reach
 * @property {number} method The position among the file's methods.
 * @property {number} taken How many of its branches ran.
 * @property {number} missed How many did not.
 * @property {number} branches
 */

/** How many lines a declaration may start above its first statement. */
const MAX_SIGNATURE_LINES = 12;

/** @param {string} path @param {SourceFile} file @returns {Tab} */
function sourceTab(path, file) {
  const allLines = file.lines.map(lineOf);
  const lines = new Map(allLines.map((line) => [line.number, line]));
  /** @type {Map<number, HTMLElement>} */
  const rows = new Map();
  const panel = element("aside.inspector", { "aria-label": "Details" });
  /** @type {number | undefined} */
  let selected;
  /** The one line that the tab key stops at. @type {HTMLElement | null | undefined} */
  let stop;

  /** Choosing lines should not fill the history. @param {number | undefined} line */
  const choose = (line) => {
    setOptions({ line });
    follow(currentAddress().options);
  };
  /** @param {URLSearchParams} options */
  const follow = (options) => {
    const before = lines.get(selected ?? 0);
    rows.get(selected ?? 0)?.classList.remove("selected");
    selected = Number(options.get("line")) || undefined;
    const row = rows.get(selected ?? 0);
    const line = lines.get(selected ?? 0);
    row?.classList.add("selected");
    stop?.setAttribute("tabindex", "-1");
    stop = rows.get((line ?? before ?? allLines[0])?.number)?.querySelector("a");
    stop?.setAttribute("tabindex", "0");
    panel.classList.toggle("open", Boolean(line));
    fill(panel, line ? inspectLine(path, file, line, () => choose(undefined)) : outline(path, file)).scrollTop = 0;
    if (line || before) stop?.focus({ preventScroll: true });
    if (row) reveal(row, panel);
  };

  const gaps = allLines.filter((line, at) => isGap(line) && !(at > 0 && continues(allLines[at - 1], line)));
  /** @param {Line[]} among @param {number} direction */
  const step = (among, direction) => {
    const ahead = among.filter((line) => selected === undefined || (line.number - selected) * direction > 0);
    const next = ahead.at(direction > 0 ? 0 : -1);
    if (next) choose(next.number);
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    /** @type {Record<string, string | undefined>} */
    const arrows = event.target === stop ? { ArrowDown: "j", ArrowUp: "k" } : {};
    const key = arrows[event.key] ?? event.key;
    if (key === "j" || key === "k") step(allLines, key === "j" ? 1 : -1);
    else if (key === "n" || key === "p") step(gaps, key === "n" ? 1 : -1);
    else if (key === "Enter" && selected && event.target === stop) panel.querySelector("button")?.focus();
    else if (key === "Escape" && selected) choose(undefined);
    else return;
    event.preventDefault();
  };
  /** @param {MouseEvent} event */
  const click = (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    const line = Number(target.closest(".line")?.getAttribute("data-line"));
    if (!lines.has(line) || event.ctrlKey || event.metaKey || (!target.closest("a") && String(getSelection()))) return;
    event.preventDefault();
    choose(line);
  };

  const listing = element("div.listing", { click }, listingRows(path, file, lines, rows));
  const { text, note } = file.source;
  const why = note && notice([text === null && tag("b", "There is no source to show. "), note]);
  return { content: [why, tag("div.with-inspector", tag("section.card.code", listing), panel)], follow, onKey };
}

/** @param {LineRow} row @returns {Line} */
function lineOf([number, reach, method, taken, missed, branches]) {
  return { number, reach, method, taken, missed, branches };
}

/** @param {Line} line */
function isGap({ reach, missed }) {
  return reach === INDIRECT || reach === MISSED || missed > 0;
}

/** Whether a line belongs to the same gap as the one before it. @param {Line} before @param {Line} line */
function continues(before, line) {
  const isAlike = before.reach === line.reach && before.method === line.method;
  return isAlike && (line.reach === MISSED || line.missed === 0) && isGap(before);
}

/** Scrolls only if the row is hidden. In a narrow window the panel covers the lower part. @param {HTMLElement} row @param {HTMLElement} panel */
function reveal(row, panel) {
  const { top, bottom } = row.getBoundingClientRect();
  const end = getComputedStyle(panel).position === "fixed" ? innerHeight * 0.45 : innerHeight - 40;
  if (top < 100 || bottom > end) scrollBy(0, top - end / 2);
}

/**
 * Without a source there are still the lines that count, under the names of their methods.
 * @param {string} path @param {SourceFile} file @param {Map<number, Line>} lines @param {Map<number, HTMLElement>} rows Filled here.
 */
function listingRows(path, file, lines, rows) {
  const tokens = file.source.text === null ? [] : tokenize(file.source.text, path);
  /** @type {Map<number, HTMLElement[]>} */
  const above = new Map();
  for (const { name, line, owner, findings } of file.methods) {
    if (!line) continue;
    const word = name.startsWith("new ") ? lastPart(owner, ".") : name.replace(/\(.*/, "");
    const at = declarationOf(tokens, word, line, MAX_SIGNATURE_LINES) ?? line;
    const added = [
      ...(line > tokens.length ? [tag("div.signature", `${owner} · ${name}`)] : []),
      ...findings.filter(isAboutMethod).map(findingRemark),
    ];
    above.set(at, [...(above.get(at) ?? []), ...added]);
  }
  const numbers = [...tokens.keys()]
    .map((at) => at + 1)
    .concat([...lines.keys()].filter((line) => line > tokens.length));
  const below = remarksByLine(file);
  return numbers.map((number) => {
    const row = lineRow(path, number, tokens[number - 1], lines.get(number));
    rows.set(number, row);
    return [above.get(number), row, below.get(String(number))?.map(({ remark }) => remark)];
  });
}

/** @param {Finding} finding */
function isAboutBranch({ kind }) {
  return kind === "missed_branch" || kind === "indirect_gap";
}

/** @param {Finding} finding */
function isAboutMethod(finding) {
  return !isAboutBranch(finding) && finding.kind !== "survivor";
}

/** @param {Finding} finding */
function findingRemark({ problem, advice }) {
  return tag("p.remark", tag("b", "Worth a test"), sentence(problem), sentence(advice));
}

/** What goes below a line: the ways that it never took, and its survivors. @param {SourceFile} file */
function remarksByLine({ methods, gaps, mutants }) {
  const findings = methods.flatMap((method) => method.findings).filter(isAboutBranch);
  const survivors = mutants.filter(({ verdict }) => verdict === "survived");
  const remarks = [
    ...findings.map((finding) => ({ line: finding.method.line, remark: findingRemark(finding) })),
    ...gaps.map(({ line, words }) => ({ line, remark: tag("p.remark", sentence(words)) })),
    ...survivors.map((mutant) => ({ line: mutant.line, remark: survivorRemark(mutant) })),
  ];
  return groupBy(remarks, ({ line }) => String(line));
}

/** @param {string} path @param {number} number @param {Token[] | undefined} tokens @param {Line | undefined} line */
function lineRow(path, number, tokens, line) {
  if (!line) return tag("div.line", tag("span.number", String(number)), highlighted(tokens ?? []));
  const { reach, taken, missed, branches } = line;
  const { name } = site.reaches[reach];
  const title = `${taken} of ${count(branches, "branch")} ran`;
  const label = [`Line ${number}`, name, branches && title].filter(Boolean).join(", ");
  return element(
    `div.line.${name}`,
    { "data-line": number },
    element(
      "a.number",
      { href: address("file", path, { line: number }), tabindex: -1, "aria-label": label },
      String(number),
    ),
    tag("i.mark"),
    branches > 0 && element(missed ? "span.branches.partial" : "span.branches", { title }, `${taken}/${branches}`),
    tokens ? highlighted(tokens) : tag("code.quiet", name),
  );
}
