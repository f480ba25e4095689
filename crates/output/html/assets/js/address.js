// Addresses are `#/view/key?option=value`. They hold names and never positions, so a link outlives the report.

/** @typedef {Record<string, string | number | null | undefined>} Options Those without a value are left out. */

/** @param {string} view @param {string} key @param {Options} options */
function address(view, key = "", options = {}) {
  const path = encodeURIComponent(key).replace(/%2F/g, "/").replace(/%24/g, "$$");
  return `#/${view}${path && "/" + path}${queryOf(options)}`;
}

/** @param {Options} options */
function queryOf(options) {
  const given = Object.entries(options).filter(([, value]) => value !== null && value !== undefined);
  const pairs = given.map(([name, value]) => `${encodeURIComponent(name)}=${encodeURIComponent(String(value))}`);
  return pairs.length > 0 ? `?${pairs.join("&")}` : "";
}

/** @param {Link} link */
function addressOf({ file, line, suite, test, part, purpose }) {
  if (file !== undefined) return address("file", file, { line });
  if (suite === undefined) return null;
  if (test === undefined) return address("suite", suite);
  return address("test", suite, { name: test, part: part || null, for: purpose });
}

/** The parts of the window's address. The key is still encoded. */
function currentAddress() {
  const [, view = "", key = "", query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view, key, options: new URLSearchParams(query) };
}

/** @param {string} name */
function option(name) {
  return currentAddress().options.get(name);
}

/** The window's address with other options. @param {Options} changes */
function addressWith(changes) {
  const { view, key, options } = currentAddress();
  return `#/${view}${key && "/" + key}${queryOf({ ...Object.fromEntries(options), ...changes })}`;
}

/** Changes the address in place: nothing is drawn, and Back gets no further step. @param {Options} changes */
function setOptions(changes) {
  history.replaceState(history.state, "", addressWith(changes));
}
