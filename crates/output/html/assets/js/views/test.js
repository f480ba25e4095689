// One test: its source, and what it calls directly.

/** @typedef {{ method: Link, owner?: string, caller?: string, path?: string | null, line: number | null }} CallSite */

const MAX_EXCERPT = 400;

/** @param {string} suite @param {URLSearchParams} options @returns {Promise<View>} */
async function testView(suite, options) {
  const part = await partOf(suite, options.get("name"), Number(options.get("part")));
  const [tests, calls] = await Promise.all([testsOfPart(suite, part), load("calls", `${part}:${suite}`)]);
  const at = tests.findIndex((test) => test.label === options.get("name"));
  const { label, state, micros, calls: called } = tests[at];
  const [name, trace] = calls.tests[at];
  /** @type {CallSite[]} */
  const sites = (trace === null ? [] : calls.traces[trace]).map((site) => {
    const [method, from, line] = calls.sites[site];
    const [owner, caller, path] = from === null ? [] : calls.callers[from];
    return { method: calls.methods[method], owner, caller, path, line };
  });
  const own = sites.filter((site) => site.caller === name || site.caller?.startsWith(`lambda$${name}$`));
  const [, wanted = []] = calls.templates.find(([test]) => test === at) ?? [];
  const path = own[0]?.path ?? calls.source;
  const lists = [
    callList(own.length < sites.length && "In the test", own, path),
    callList(
      own.length > 0 && "In setup and helpers",
      sites.filter((site) => !own.includes(site)),
      path,
    ),
  ];
  return {
    title: label,
    wide: true,
    content: [
      heading(
        breakable(label),
        [stateChip(state), " ", duration(micros)],
        [
          ["Tests", address("tests")],
          [suiteName(suite), address("suite", suite)],
        ],
      ),
      offerToAdapt(wanted, options.get("for")),
      tag(
        "div.test",
        await excerpt(path, name, label, own),
        card(
          "Calls directly",
          tag("span.chip", number(called)),
          sites.length ? lists : tag("p.empty", "It calls no application code itself."),
        ),
      ),
    ],
  };
}

/** Names one sibling candidate, and folds the others. @param {Link[]} candidates @param {string | null} named The one that led here. */
function offerToAdapt(candidates, named) {
  const first = candidates.find((method) => method.text === (named ?? method.text));
  if (!first) return null;
  const others = candidates.filter((method) => method !== first);
  const drawOthers = () => tag("ul", others.map((method) => tag("li", link(method))));
  return tag(
    "div.notice.offer",
    tag("p", tag("b", "Adapt this test for "), link(first)),
    others.length > 0 && fold("candidates", `And for ${number(others.length)} more`, drawOthers),
  );
}

/**
 * The address's part is only a hint, since it may be from an earlier report.
 * @param {string} suite @param {string | null} label @param {number} hint
 */
async function partOf(suite, label, hint) {
  const hinted = await testsOfPart(suite, hint).catch(() => []);
  if (hinted.some((test) => test.label === label)) return hint;
  const found = (await allTests(suite)).find((test) => test.label === label);
  if (!found) throw new Error(`${suiteName(suite)} has no test named ${label}.`);
  return found.part;
}

/**
 * Each method once, with the places that call it.
 * @param {string | false} title @param {CallSite[]} sites @param {string | null} shown The file beside the list.
 */
function callList(title, sites, shown) {
  /** @param {CallSite} site */
  const place = ({ owner = "", path, line }) => {
    const text = path === shown && line ? `line ${line}` : `${typeName(owner).split(".")[0]}${line ? `:${line}` : ""}`;
    return element(path ? "a.place" : "span.place", { href: path && address("test-source", path, { line }) }, text);
  };
  const items = [...new Set(sites.map((site) => site.method))].map((method) => {
    const own = sites.filter((site) => site.method === method && site.owner);
    return tag(
      "li",
      link(method),
      tag("span", own.slice(0, 1).map(place), own.length > 1 && tag("span.place", ` +${own.length - 1}`)),
    );
  });
  return items.length > 0 && [title && tag("h3.caption", title), tag("ul.calls", items)];
}

/** The test's method, cut out of its file. @param {string | null} path @param {string} name @param {string} label @param {CallSite[]} own */
async function excerpt(path, name, label, own) {
  if (!path)
    return card("Source", null, tag("p.empty", "Its source was not found. Name the folder with --test-sources."));
  const { text, note } = await load("testSource", path);
  const lines = tokenize(text ?? "", path);
  const called = own.flatMap((site) => (site.path === path && site.line ? [site.line] : []));
  const inside = called.length ? Math.min(...called) : lines.length;
  // Spock's methods have their labels as names.
  const start = name && (declarationOf(lines, name, inside, inside) ?? declarationOf(lines, label, inside, inside));
  const whole = element("a", { href: address("test-source", path, { line: start || null }) }, "Whole file");
  const rows = start ? plainRows(lines, start, Math.max(endOfBlock(lines, start), ...called), new Set(called)) : null;
  const body = rows
    ? tag("div.listing.plain", rows)
    : tag("p.empty", name ? "Its method is not declared in this file." : "It has no method of its own.");
  return tag("section.card.code", tag("div.title", tag("h2", lastPart(path, "/")), whole), note && notice(note), body);
}

/** The line where the first braces after `start` close. @param {Token[][]} lines @param {number} start */
function endOfBlock(lines, start) {
  const last = Math.min(lines.length, start + MAX_EXCERPT);
  for (let at = start, depth = 0; at < last; at++) {
    const code = codeOf(lines[at - 1]);
    depth += code.split("{").length - code.split("}").length;
    if (depth <= 0 && /}\s*$/.test(code)) return at;
  }
  return last;
}

/** @param {Token[][]} lines @param {number} first @param {number} last @param {Set<number>} calling */
function plainRows(lines, first, last, calling) {
  return lines.slice(first - 1, last).map((tokens, at) => {
    const calls = calling.has(first + at) && element("i.mark.direct", { title: "Calls the application" });
    return tag("div.line", tag("span.number", String(first + at)), calls, highlighted(tokens));
  });
}

/** @param {string} path @returns {Promise<View>} */
async function testSourceView(path) {
  const { text, note } = await load("testSource", path);
  const lines = text === null ? [] : tokenize(text, path);
  const rows = plainRows(lines, 1, lines.length, new Set());
  /** @param {URLSearchParams} options */
  const follow = (options) => {
    const wanted = Number(options.get("line")) - 1;
    rows.forEach((row, at) => row.classList.toggle("selected", at === wanted));
    rows[wanted]?.scrollIntoView({ block: "center" });
  };
  const top = heading(breakable(lastPart(path, "/")), breakable(path), [["Tests", address("tests")]]);
  return {
    title: lastPart(path, "/"),
    content: [top, note && notice(note), tag("section.card.code", tag("div.listing.plain", rows))],
    follow,
  };
}
