// Colours Java, Kotlin, Groovy and Scala by their tokens, which are alike enough.

/** @typedef {{ kind: string, text: string }} Token The kind is empty for plain text. */

const JAVA_WORDS = `abstract assert boolean break byte case catch char class continue default do double else enum extends
  false final finally float for if implements import instanceof int interface long native new null package permits private
  protected public record return sealed short static super switch synchronized this throw throws transient true try var
  void volatile while yield`;
const OTHER_WORDS = `as by companion const constructor data def fun given implicit in infix init inline internal is lateinit
  lazy match object open operator override reified suspend trait typealias val vararg when with`;

const TOKEN_KINDS = ["comment", "string", "annotation", "literal", "word"];
const TOKEN = new RegExp(
  [
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))/,
    /("""[^]*?(?:"""|$)|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*')/,
    /(@[A-Za-z_][\w.]*)/,
    /(\d[\w]*(?:\.\d\w*)?)/,
    /([\w$\u00c0-\uffff]+|`[^`\n]*`)/,
  ]
    .map((part) => part.source)
    .join("|"),
  "g",
);

/** @param {string} text @param {string} path @returns {Token[][]} The tokens of each line. */
function tokenize(text, path) {
  const keywords = new Set(`${JAVA_WORDS} ${/\.java\b[^/]*$/i.test(path) ? "" : OTHER_WORDS}`.split(/\s+/));
  /** @type {Token[][]} */
  const lines = [[]];
  /** @param {string} kind @param {string} token */
  const add = (kind, token) =>
    token.split("\n").forEach((part, at) => {
      if (at > 0) lines.push([]);
      const line = lines[lines.length - 1];
      const last = line.at(-1);
      if (last?.kind === kind) last.text += part;
      else if (part) line.push({ kind, text: part });
    });
  let end = 0;
  for (const match of text.matchAll(TOKEN)) {
    const [token, ...groups] = match;
    let kind = TOKEN_KINDS[groups.findIndex(Boolean)];
    if (kind === "word") kind = keywords.has(token) ? "keyword" : /^[A-Z].*[a-z]/.test(token) ? "type" : "";
    add("", text.slice(end, match.index));
    add(kind, token);
    end = match.index + token.length;
  }
  add("", text.slice(end));
  if (lines.length > 1 && lines.at(-1)?.length === 0) lines.pop();
  return lines;
}

/** A line that wraps goes on a little to the right of where it started. @param {Token[]} tokens */
function highlighted(tokens) {
  const [indent] = /^\s*/.exec(tokens[0]?.text ?? "") ?? [""];
  const code = tokens.map(({ kind, text }, at) => {
    const shown = at === 0 ? text.slice(indent.length) : text;
    return kind ? tag(`span.${kind}`, shown) : shown;
  });
  const hang = Math.min(indent.replaceAll("\t", "    ").length + 4, 24);
  return element("code", { style: `--hang:${hang}ch` }, indent && tag("span.indent", indent), code);
}

/** A line without its comments and strings. @param {Token[] | undefined} tokens */
function codeOf(tokens = []) {
  return tokens.map(({ kind, text }) => (kind === "comment" || kind === "string" ? "" : text)).join("");
}

/**
 * Class files know only the lines of a method's statements. Its declaration is the nearest line above with its name.
 * @param {Token[][]} lines @param {string} name @param {number} inside A line of its body.
 * @param {number} maxLines How far up to look.
 * @returns {number | null} The number of that line, or of the annotations before it.
 */
function declarationOf(lines, name, inside, maxLines) {
  const escaped = name.replace(/[^\w]/g, (letter) => `\\${letter}`);
  const declares = new RegExp(`(^|\\s)[\`"']?${escaped}[\`"']?\\s*\\(`);
  for (let at = Math.min(inside, lines.length); at > 0 && at >= inside - maxLines; at--) {
    const text = lines[at - 1].map(({ kind, text }) => (kind === "comment" ? "" : text)).join("");
    if (!declares.test(text) || /\);\s*$/.test(text)) continue;
    while (/^\s*@[^{};]*$/.test(codeOf(lines[at - 2]))) at--;
    return at;
  }
  return null;
}
