// Small pieces that many views use. A class of lines always shows by shape as well as by colour.

const DIRECT = 0;
const INDIRECT = 1;
const UNKNOWN = 4;
const MISSED = 5;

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

/** A bar with its legend, and the main scores. @param {Totals} totals */
function strip(totals) {
  const counts = measured(totals);
  const legend = shownReaches().map((at) => tag("span", reachLabel(at), " ", tag("b", number(counts[at]))));
  /** @param {string} name @param {number} part @param {number} whole */
  const score = (name, part, whole) => whole > 0 && tag("div.score", tag("b", percent(part, whole)), tag("span", name));
  return tag(
    "section.card.strip",
    tag("div.share", bar(counts), tag("div.key", legend)),
    site.knowsCallers && score("direct API coverage", totals.api[DIRECT], sum(totals.api)),
    score("of lines ran", ran(totals.lines), sum(totals.lines)),
    score("of branches ran", ran(totals.branches), sum(totals.branches)),
  );
}

/** A name, as a link if it leads anywhere. @param {Link} target */
function link(target) {
  const href = addressOf(target);
  // A short name reads better whole, on the next line.
  return href
    ? element("a.name", { href }, target.text.length > 44 ? breakable(target.text) : target.text)
    : target.text;
}

/** @param {Link[]} parts */
function sentence(parts) {
  return parts.map((part, at) => link(at === 0 ? { ...part, text: capitalized(part.text) } : part));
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

/**
 * Buttons of which one is pressed.
 * @param {string} label @param {Child[]} choices @param {number} chosen @param {(choice: number) => void} choose
 */
function switcher(label, choices, chosen, choose) {
  /** @param {number} choice */
  const press = (choice) => buttons.forEach((button, at) => button.setAttribute("aria-pressed", String(at === choice)));
  /** @type {HTMLElement[]} */
  const buttons = choices.map((choice, at) => {
    const click = () => {
      press(at);
      choose(at);
    };
    return element("button", { click }, choice);
  });
  press(chosen);
  return element("div.switcher", { role: "group", "aria-label": label }, buttons);
}

/**
 * Draws items a batch at a time into `parent`, and returns the button that draws the next.
 * @template T
 * @param {HTMLElement} parent @param {T[]} items @param {number} batch @param {(item: T, at: number) => HTMLElement} draw
 */
function inBatches(parent, items, batch, draw) {
  let shown = 0;
  const more = () => {
    const added = items.slice(shown, shown + batch).map((item, at) => draw(item, shown + at));
    parent.append(...added);
    shown += added.length;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    button.hidden = shown === items.length;
    return added[0];
  };
  // The button may vanish, and the focus should go on from the first new item.
  const click = () => Object.assign(more(), { tabIndex: -1 }).focus({ preventScroll: true });
  const button = element("button.more", { click });
  fill(parent);
  more();
  return button;
}
