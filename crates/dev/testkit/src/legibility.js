// Finds what is hard to read on a page as the browser has rendered it. `Browser::illegible` runs this.

/** WCAG's level AA. */
const MIN_CONTRAST = 4.5;
const MIN_FONT_PIXELS = 11;
/** These have two dimensions, so they may scroll sideways within their card. */
const TWO_DIMENSIONAL = ".grid, .calls-by-state, svg";

const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Red, green and blue of the pixel that these colours give, each painted over those before it. */
function composed(layers) {
  for (const { color, opacity } of [{ color: "white", opacity: 1 }, ...layers]) {
    paint.globalAlpha = opacity;
    paint.fillStyle = color;
    paint.fillRect(0, 0, 1, 1);
  }
  return [...paint.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}

function luminance(channels) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = channels.map((value) => linear(value / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The element and all around it, the outermost first. */
function ancestry(element) {
  return element ? [...ancestry(element.parentElement), element] : [];
}

function contrast(element, color) {
  const layers = [];
  let opacity = 1;
  for (const style of ancestry(element).map((around) => getComputedStyle(around))) {
    opacity *= Number(style.opacity);
    layers.push({ color: style.backgroundColor, opacity });
  }
  const both = [luminance(composed(layers)), luminance(composed([...layers, { color, opacity }]))];
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
}

/** Whether a text goes past the side of the window, or of what clips it without an ellipsis. */
function isCutOff(node) {
  const around = ancestry(node.parentElement);
  const styles = around.map((element) => getComputedStyle(element));
  if (node.parentElement.closest(TWO_DIMENSIONAL) || styles.some((style) => style.textOverflow === "ellipsis")) {
    return false;
  }
  const range = document.createRange();
  range.setStart(node, node.data.search(/\S/));
  range.setEnd(node, node.data.trimEnd().length);
  const text = range.getBoundingClientRect();
  const clipping = around.filter((element, at) => at === 0 || styles[at].overflowX !== "visible");
  const boxes = clipping.map((element) => element.getBoundingClientRect());
  return boxes.some((box) => text.left < box.left - 1 || text.right > box.right + 1);
}

function faultsOf(element, style) {
  const ratio = contrast(element, element instanceof SVGElement ? style.fill : style.color);
  return [
    ratio < MIN_CONTRAST && `has a contrast of ${ratio.toFixed(2)}:1`,
    parseFloat(style.fontSize) < MIN_FONT_PIXELS && `has letters of ${style.fontSize}`,
  ];
}

/** A sentence for each kind of fault. */
function illegible() {
  const found = new Map();
  const add = (element, text, faults) => {
    const name = [element.parentElement, element].map((own) => [own.localName, ...own.classList].join(".")).join(" > ");
    for (const fault of faults.filter(Boolean)) found.set(`${name} ${fault}`, text.trim().slice(0, 40));
  };
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    const element = node.parentElement;
    if (!node.data.trim() || !element.checkVisibility()) continue;
    add(element, node.data, [...faultsOf(element, getComputedStyle(element)), isCutOff(node) && "is cut off"]);
  }
  for (const field of document.querySelectorAll("[placeholder]")) {
    if (field.checkVisibility()) add(field, field.placeholder, faultsOf(field, getComputedStyle(field, "::placeholder")));
  }
  const faults = [...found].map(([fault, text]) => `${fault}: ${text}`);
  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push(`the page is ${scrollWidth} pixels wide in a window of ${clientWidth}`);
  return faults;
}
