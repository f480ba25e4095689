// Small pieces that many views use. A class of lines always shows by shape as well as by colour.

const DIRECT = 0;
const INDIRECT = 1;
const UNKNOWN = 4;
const MISSED = 5;
/** In letters. */
const MAX_SHARED_PREFIX = 12;

/** @param {Counts} counts */
function ran(counts) {
  return sum(counts.slice(0, UNKNOWN));
}

/** What tests have yet to aim at. @param {Counts} counts */
function gap(counts) {
  return counts[INDIRECT] + counts[MISSED];
}

/** Lines, or methods where classes have no line numbers. @param {Totals} totals */
function measured(totals) {
  return sum(totals.lines) ? totals.lines : totals.methods;
}

/** The positions of the classes of lines that occur in this report. */
function shownReaches() {
  return site.reaches.flatMap((reach, at) => (reach.shown ? [at] : []));
}

/** @param {number} reach */
function mark(reach) {
  const { name } = site.reaches[reach];
  return element(`i.mark.${name}`, { role: "img", "aria-label": name });
}

/** @param {number} reach */
function reachLabel(reach) {
  const { name, meaning } = site.reaches[reach];
  return element("span.reach", { title: meaning }, tag(`i.mark.${name}`), name);
}

/** `12 direct, 3 missed`. @param {Counts} counts */
function split(counts) {
  return counts.flatMap((value, at) => (value ? [`${number(value)} ${site.reaches[at].name}`] : [])).join(", ");
}

/** @param {Counts} counts */
function bar(counts) {
  const parts = counts.map(
    (value, at) => value > 0 && element(`i.${site.reaches[at].name}`, { style: `flex-grow:${value}` }),
  );
  return element("span.bar", { role: "img", "aria-label": split(counts), title: split(counts) }, parts);
}

/** A name, as a link if it leads anywhere. @param {Link} target */
function link(target) {
  if (target.quote) return tag("code.quote", target.text);
  const href = addressOf(target);
  // A short name reads better whole, on the next line.
  return href
    ? element("a.name", { href }, target.text.length > 32 ? breakable(target.text) : target.text)
    : target.text;
}

/** `Cart.java:18`. @param {Link} target */
function placeOf({ file = "", line }) {
  return lastPart(file, "/") + (line ? `:${line}` : "");
}

/** @param {Link[]} parts */
function sentence(parts) {
  const [first, ...rest] = parts.filter((part) => part.text);
  if (!first) return null;
  const isOurWord = !first.quote && !addressOf(first);
  return [isOurWord ? capitalized(first.text) : link(first), rest.map(link), ". "];
}

/** Shows as code what a message has between backticks. @param {string} message */
function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? tag("code.quote", part) : part));
}

/** @param {Child} title @param {Child} [detail] @param {[text: string, href: string][]} [trail] */
function heading(title, detail, trail = []) {
  const steps = trail.map(([text, href]) => element("a", { href }, breakable(text)));
  return tag(
    "div.heading",
    steps.length > 0 && element("nav.trail", { "aria-label": "Breadcrumb" }, steps),
    tag("h1", title),
    detail && tag("p", detail),
  );
}

/** @param {Child} title @param {Child} aside @param {Children} content */
function card(title, aside, ...content) {
  return tag("section.card", tag("div.title", tag("h2", title), aside), content);
}

/** @param {Child} message @param {boolean} [warns] */
function notice(message, warns = true) {
  return tag(warns ? "p.notice.warns" : "p.notice", message);
}

/** @param {unknown} error */
function failure(error) {
  return notice(error instanceof Error ? error.message : String(error));
}

/** @param {string} name */
function packageName(name) {
  return name || "(default package)";
}

/** What all packages lie in, with a dot at its end. @param {string[]} names */
function commonPackage(names) {
  let prefix = `${names[0]}.`;
  while (!names.every((name) => `${name}.`.startsWith(prefix))) prefix = prefix.replace(/[^.]*\.$/, "");
  return prefix;
}

/** Draws any of these packages' names without a long start that all share. @param {string[]} names */
function packageShortener(names) {
  const shared = commonPackage(names).replace(/[^.]*\.$/, "");
  if (shared.length <= MAX_SHARED_PREFIX) return (/** @type {string} */ name) => breakable(packageName(name));
  return (/** @type {string} */ name) => element("span", { title: name }, "…", breakable(name.slice(shared.length)));
}

/** @param {string} name */
function moduleName(name) {
  return name === "." ? site.name : name;
}

/**
 * Buttons of which one is pressed. Which one is an option of the address.
 * @param {string} name Of the option.
 * @param {{ id: string, label: Child }[]} choices The first is the default.
 * @param {() => void} changed
 */
function switcher(name, choices, changed) {
  const press = () => {
    const chosen = choices.find(({ id }) => id === option(name)) ?? choices[0];
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", String(choices[at] === chosen)));
  };
  const buttons = choices.map(({ id, label }, at) => {
    const click = () => {
      setOptions({ [name]: at > 0 ? id : null });
      press();
      changed();
    };
    return element("button", { click, "data-choice": id }, label);
  });
  press();
  return element("div.switcher", { role: "group", "aria-label": capitalized(name) }, buttons);
}

/**
 * Links to the parts of a view, which are its keys.
 * @param {string} view @param {string} shown @param {({ key: string, title: string } | false)[]} parts
 */
function tabBar(view, shown, parts) {
  /** @param {{ key: string, title: string }} part */
  const tab = ({ key, title }) => element("a", { href: address(view, key), "aria-current": String(key === shown) }, title);
  const tabs = parts.filter((part) => part !== false).map(tab);
  return element("nav.tabs", { "aria-label": "Parts of this view" }, tabs);
}
