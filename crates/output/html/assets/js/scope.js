// Narrows a list to one module, package, file or class, as in `#/findings?package=shop`.

/** @typedef {{ module?: string | null, package?: string | null, file?: string | null, class?: string | null }} Scope */

const SCOPE_KINDS = /** @type {const} */ (["module", "package", "file", "class"]);

/** Whether something lies in the part of the code that the address names. @returns {(place: Scope) => boolean} */
function scopeMatcher() {
  const { options } = currentAddress();
  const kinds = SCOPE_KINDS.filter((kind) => options.has(kind));
  return (place) => kinds.every((kind) => place[kind] === options.get(kind));
}

/** Says what the list is narrowed to, and leads to all of it. */
function scopeChips() {
  return SCOPE_KINDS.map((kind) => {
    const name = option(kind);
    if (name === null) return null;
    const shown = { module: moduleName(name), package: packageName(name), file: lastPart(name, "/"), class: name };
    const attributes = { href: addressWith({ [kind]: null }), title: `Show all, not only this ${kind}` };
    return element("a.scope", attributes, `Only ${kind} `, tag("b", breakable(shown[kind])), " ×");
  });
}
