// Builds elements and formats values. Strings only ever become text nodes, so no name can turn into markup.

/** @typedef {Node | string | null | undefined | false | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @param {string} name A tag, and after it any classes: `div.card.wide`.
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Children} children
 * @returns {HTMLElement}
 */
function element(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(key, /** @type {EventListener} */ (value));
    else if (key === "style") made.style.cssText = String(value);
    else if (value !== null && value !== undefined && value !== false) made.setAttribute(key, String(value));
  }
  return fill(made, children);
}

/** An element without attributes. @param {string} name @param {Children} children */
function tag(name, ...children) {
  return element(name, {}, children);
}

/** Replaces an element's content. @param {HTMLElement} parent @param {Children} children */
function fill(parent, ...children) {
  /** @param {Child} child */
  const add = (child) => (Array.isArray(child) ? child.forEach(add) : child && parent.append(child));
  if (parent.firstChild) parent.replaceChildren();
  children.forEach(add);
  return parent;
}

/** Lets a long name break after its dots and slashes, and before its parameters. @param {string} name */
function breakable(name) {
  return name.split(/(?=[(])|(?<=[\w>}])(?=[./])/).map((part, at) => [at > 0 && tag("wbr"), part]);
}

const numberFormat = new Intl.NumberFormat("en");
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {number} value */
function number(value) {
  return numberFormat.format(value);
}

/** `1 line`, `2 branches`. @param {number} value @param {string} noun */
function count(value, noun) {
  return `${number(value)} ${value === 1 ? noun : plural(noun)}`;
}

/** @param {string} noun */
function plural(noun) {
  if (noun.endsWith("ly")) return noun.replace(/y$/, "ies");
  return noun + (/[sh]$/.test(noun) ? "es" : "s");
}

/** Rounded down, so that only everything is 100%. @param {number} part @param {number} whole */
function percent(part, whole) {
  return whole ? `${Math.floor((part * 100) / whole)}%` : "–";
}

/** @param {number} micros */
function duration(micros) {
  if (micros < 1e3) return "< 1 ms";
  return micros < 1e6 ? `${Math.floor(micros / 1e3)} ms` : `${(micros / 1e6).toFixed(1)} s`;
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((all, value) => all + value, 0);
}

/** @template T @param {T[]} items @param {(item: T) => string} keyOf */
function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What follows the last separator. @param {string} name @param {string} separator */
function lastPart(name, separator) {
  return name.slice(name.lastIndexOf(separator) + 1);
}

/** Whether a text has every word of a query, in any case. @param {string} query */
function matcher(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
}

/** Whether a key is meant for us, and not for a text field or the browser. @param {KeyboardEvent} event */
function isShortcut(event) {
  // For a moment, the field of the search box keeps the focus when that has closed.
  const typing = event.target instanceof HTMLInputElement && event.target.offsetParent !== null;
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey && !event.defaultPrevented;
}
