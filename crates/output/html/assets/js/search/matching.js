// Which entries a query finds, and in what order.

const RESULTS_SHOWN = 40;
const NEAREST_SHOWN = 8;
/** The share of a query's pairs of letters that a name must have to be near it. */
const MIN_NEARNESS = 0.6;

/** @param {Entry[]} entries @param {string} query */
function matchingEntries(entries, query) {
  const found = [...linesNamed(entries, query), ...handlersOf(entries, query), ...namesMatching(entries, query)];
  return [...new Set(found)].slice(0, RESULTS_SHOWN);
}

/**
 * A place as logs, compilers and stack traces write it: `Cart.java:18`, `/ci/src/shop/Cart.java:[18,5]`,
 * `at shop.Cart.add(Cart.java:18)`, `Cart.java#L18`.
 * @param {Entry[]} entries @param {string} query @returns {Entry[]}
 */
function linesNamed(entries, query) {
  const [, written, digits] = /([^\s(:#]+)(?::\[?|#L)(\d+)/.exec(query) ?? [];
  if (!written) return [];
  const line = Number(digits);
  const wanted = `/${written.replaceAll("\\", "/").toLowerCase()}`;
  const name = lastPart(wanted, "/");
  /** @param {Entry} entry */
  const isNamed = (entry) => [name, name + extension(entry.name)].includes(entry.name.toLowerCase());
  const named = entries.filter((entry) => (entry.kind === "File" || entry.kind === "Test file") && isNamed(entry));
  /** @param {Entry} entry */
  const hasPath = ({ place }) => wanted.endsWith(`/${place}`.toLowerCase()) || `/${place}`.toLowerCase().endsWith(wanted);
  const files = named.some(hasPath) ? named.filter(hasPath) : named;
  return files.map((file) => ({ ...file, name: `${file.name}:${line}`, href: () => file.href(line) }));
}

/** @param {string} name */
function extension(name) {
  return `.${lastPart(name, ".").toLowerCase()}`;
}

/**
 * The handlers of a request as a test or a log has it: `POST /owners/7/edit` for `POST /owners/{id}/edit`.
 * @param {Entry[]} entries @param {string} query
 */
function handlersOf(entries, query) {
  const [, verb = "", path] = /^(?:(\w+)\s+)?(?:https?:\/\/[^/]*)?(\/[^\s?#]*)\S*$/.exec(query.trim()) ?? [];
  if (!path) return [];
  const steps = path.split("/");
  /** @param {Entry} entry */
  const takesIt = ({ name }) => {
    const [, verbs = "", template] = /^(\S+) (\/.*)$/.exec(name) ?? [];
    const expected = template?.split("/") ?? [];
    const hasVerb = verbs === "ANY" || verbs.includes(verb.toUpperCase());
    const hasPath = expected.every((step, at) => step === steps[at] || (/^[{*]/.test(step) && steps[at]));
    return hasVerb && expected.length === steps.length && hasPath;
  };
  const handlers = entries.filter((entry) => entry.kind === "Handler" && takesIt(entry));
  return handlers.sort((a, b) => a.name.split("{").length - b.name.split("{").length);
}

/** Whole names come first, then those that start with the query. @param {Entry[]} entries @param {string} query */
function namesMatching(entries, query) {
  const wanted = query.trim().toLowerCase().replace(/#|::/g, ".");
  const matches = matcher(wanted);
  /** @param {Entry} entry */
  const rank = ({ kind, name, place }) => {
    const at = name.toLowerCase().indexOf(wanted);
    if (at < 0) return matches(name) ? 3 : matches(`${kind}s ${place.replaceAll("/", ".")} ${place} ${name}`) ? 4 : -1;
    if (at > 0 && !". ".includes(name[at - 1])) return 2;
    return /[\w/]/.test(name[at + wanted.length] ?? "") ? 1 : 0;
  };
  /** @type {Entry[][]} */
  const ranks = [[], [], [], [], []];
  for (const entry of entries) ranks[rank(entry)]?.push(entry);
  return ranks.flatMap((found) => found.slice(0, RESULTS_SHOWN));
}

/** For a query that is mistyped. Of names that are equally near, short ones come first. @param {Entry[]} entries @param {string} query */
function nearestEntries(entries, query) {
  const wanted = query.trim().toLowerCase().replace(/:\d+$/, "");
  const pairs = [...wanted].slice(1).map((letter, at) => wanted[at] + letter);
  const near = [];
  for (const entry of entries) {
    const name = entry.name.toLowerCase();
    const nearness = pairs.filter((pair) => name.includes(pair)).length / pairs.length;
    if (nearness >= MIN_NEARNESS) near.push({ entry, score: nearness - name.length / 200 });
  }
  near.sort((a, b) => b.score - a.score);
  return near.slice(0, NEAREST_SHOWN).map(({ entry }) => entry);
}
