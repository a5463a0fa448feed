// Copies the page as it is displayed. Its style sheets go, and what they do to its text is written as inline styles.

const inertDocument = document.implementation.createHTMLDocument();

const BLOCK_TAGS = new Set(
  `address article aside blockquote body br button caption center dd details dialog div dl dt fieldset figcaption figure
  footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary table tbody td tfoot
  th thead tr ul`.split(/\s+/),
);
// The reader takes these for hidden, which only the browser can know.
const HIDING_CLASSES = ["hidden", "d-none", "is-hidden"];
const REWRITTEN_PROPERTIES = ["display", "visibility", "opacity"];
const POP_UP = "nav, header, footer, form, dialog, [role=dialog], [role=menu], [role=navigation]";
const MIN_PANEL_CHARS = 60;
// Text this far apart, in parts of its size, reads as two words.
const WORD_GAP = 0.2;
const MIN_RISE = 3;

const isOutOfFlow = (style) => style.position === "absolute" || style.position === "fixed";

const isClippedAway = (element, style) => {
  if (parseFloat(style.textIndent) < -999) return true;
  if (!isOutOfFlow(style)) return false;
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  const { right, width, height } = element.getBoundingClientRect();
  const isDot = width <= 1 && height <= 1 && style.overflow !== "visible" && element.getClientRects().length > 0;
  return isDot || (right < -999 && parseFloat(style.left) < -999);
};

// Text that an animation brings in has no opacity either, and may lose it again when it is scrolled out of view.
const isTransparent = (element, style) =>
  style.opacity === "0" && style.transform === "none" && style.animationName === "none" &&
  (isOutOfFlow(style) || !(parseFloat(style.transitionDuration) || element.style.opacity));

const takesClicks = (element) =>
  clickable.has(element) || element.onclick ||
  (!element.closest("a") && getComputedStyle(element).cursor === "pointer");

// A panel right after what opens it, a slide, or one of as many panels as there are tabs before them.
// The reader finds those that the markup names.
const opensOnAClick = (element, style) => {
  if (isOutOfFlow(style) || !BLOCK_TAGS.has(element.localName) || element.closest(POP_UP)) return false;
  const before = element.previousElementSibling;
  // What follows a button may be a message, such as "Sold out", that is not true yet.
  if (before && takesClicks(before)) {
    const isAsked = before.matches("h2, h3, h4, h5, h6, dt") || /[?？]\s*$/.test(before.textContent);
    return isAsked || element.textContent.trim().length >= MIN_PANEL_CHARS;
  }
  if (/slide|carousel/i.test(element.classList[0])) return true;
  const isLike = (other) => other?.localName === element.localName && other.classList[0] === element.classList[0];
  let first = element;
  while (isLike(first.previousElementSibling)) first = first.previousElementSibling;
  const panels = [...element.parentNode.children].filter(isLike);
  const tabs = first.previousElementSibling ?? element.parentElement?.previousElementSibling;
  return panels.length > 1 && [...(tabs?.children ?? [])].filter(takesClicks).length === panels.length;
};

const hasSymbolFont = (style) => /^"?(symbol|wingdings)\b/i.test(style.fontFamily);

const isInRow = (outer) => outer?.display.endsWith("flex") && outer.flexDirection.startsWith("row");

// The pixels by which text is moved above its line.
const rise = (style) =>
  (parseFloat(style.verticalAlign) || 0) - (style.position === "relative" ? parseFloat(style.top) || 0 : 0);

// Returns whether the element stands on lines of its own.
const writeStyles = (element, style, outer, copy) => {
  const set = (name, value) => copy.style.setProperty(name, value);
  const isBlockTag = BLOCK_TAGS.has(element.localName);
  const isInline = /^(inline|contents|ruby|math)/.test(style.display);
  const isBlock = !isInline && !isInRow(outer) && style.float === "none" && !isOutOfFlow(style);
  const isShown = style.display !== "none" || opensOnAClick(element, style);
  if (copy.hasAttribute("style")) REWRITTEN_PROPERTIES.forEach((name) => copy.style.removeProperty(name));
  if (!isShown || isTransparent(element, style)) {
    set("display", "none");
    return false;
  }
  if (copy.hidden === true) copy.hidden = false;
  if (copy.classList.length) copy.classList.remove(...HIDING_CLASSES);
  if (isClippedAway(element, style)) copy.style.cssText = "position: absolute; clip: rect(0, 0, 0, 0)";
  if (outer && style.visibility !== outer.visibility) set("visibility", style.visibility);
  if (style.fontSize === "0px") set("font-size", "0");
  if (style.textDecorationLine.includes("line-through")) set("text-decoration", "line-through");
  if (element.localName === "span" && /^su/.test(style.verticalAlign)) set("vertical-align", style.verticalAlign);
  if (style.display === "inline" && rise(style) >= MIN_RISE) set("vertical-align", `${Math.round(rise(style))}px`);
  if (outer && style.fontFamily !== outer.fontFamily && [style, outer].some(hasSymbolFont)) {
    set("font-family", style.fontFamily);
  }
  const numbering = element.localName === "ol" ? style.listStyleType : "";
  if (/alpha|latin|roman/.test(numbering)) set("list-style-type", numbering);
  if (isBlock && !isBlockTag && !element.closest("pre")) set("display", "block");
  if (style.display === "inline" && element.localName === "div") copy.style.display = "inline";
  return isBlock || (isBlockTag && style.display !== "inline");
};

// A dash is a bullet unless it touches a number within a line, and a point must stand between digits.
const isSignOfNumber = (text, element, added) =>
  /^[-−+.,]$/.test(text) && /^\d/.test(element.textContent) && !parseFloat(added.marginRight) &&
  !parseFloat(added.paddingRight) && (element.localName === "td" || !BLOCK_TAGS.has(element.localName)) &&
  (!".,".includes(text) || /\d$/.test(element.previousSibling?.textContent));

// A word or a sign that a style adds. An icon has a font of its own, and a tooltip is out of the flow.
const addedText = (element, style, side) => {
  const added = getComputedStyle(element, side);
  const text = /^"([^"\\]+)"$/.exec(added.content)?.[1];
  if (!text || isOutOfFlow(added) || added.display === "none" || added.fontFamily !== style.fontFamily) return "";
  if (element.closest("pre, code")) return "";
  if (/^[\p{Sc}%°]$/u.test(text) || (side === "::before" && isSignOfNumber(text, element, added))) return text;
  return /[\p{L}\p{N}\p{Sc}%°]/u.test(text) ? ` ${text} ` : "";
};

const edgeOf = (text, offset) => {
  const range = new Range();
  range.setStart(text, offset);
  range.setEnd(text, offset + 1);
  return range.getBoundingClientRect();
};

// Whether the eye parts two texts that have no white space between them.
const standApart = (last, next) => {
  const [end, start] = [last.node.data.at(-1), next.node.data[0]];
  if (/[\s([{“‘\p{Sc}]/u.test(end) || /[\s.,;:!?)\]}”’'%]/.test(start)) return false;
  if ([last, next].some(({ node }) => node.parentElement?.closest("pre, code, kbd, sup, sub, .katex"))) return false;
  const [before, after] = [edgeOf(last.node, last.node.length - 1), edgeOf(next.node, 0)];
  if (!before.width || !after.width) return false;
  const [size, otherSize] = [last, next].map(({ style }) => parseFloat(style.fontSize));
  const isOnBaseline = next.style.verticalAlign === "baseline" && rise(next.style) < MIN_RISE;
  if (/\d\d/.test(end + start) && size !== otherSize && isOnBaseline) return true;
  const isOnNewLine = after.top > before.top + before.height / 2;
  if (isOnNewLine) return [last, next].some(({ style }) => style.display !== "inline");
  return Math.max(after.left - before.right, before.left - after.right) > WORD_GAP * size;
};

const copyOf = (root, lists = new Map()) => {
  let lastText = null;
  const copy = (node, outer) => {
    const result = inertDocument.importNode(node, false);
    if (node instanceof Text && outer && node.length && outer.display !== "none") {
      const text = { node, style: outer };
      if (lastText && standApart(lastText, text)) result.insertData(0, " ");
      lastText = text;
    }
    const isStyled = node instanceof HTMLElement && !node.matches("html, head, head *, script, style, option, img, br");
    const style = isStyled ? getComputedStyle(node) : null;
    const isBlock = isStyled ? writeStyles(node, style, outer, result) : node.localName === "br";
    if (node instanceof HTMLInputElement) result.toggleAttribute("checked", node.checked);
    if (node instanceof HTMLCanvasElement && node.clientWidth * node.clientHeight > (innerWidth * innerHeight) / 3) {
      if (!isOutOfFlow(style)) omissions.add("canvas");
    }
    if (isBlock) lastText = null;
    const children = lists.get(node) ?? [...shownChildren(node)].map((child) => copy(child, style));
    for (const child of children) result.appendChild(child);
    if (isStyled && children.length && style.display !== "none") {
      const before = addedText(node, style, "::before");
      // What was added fills the gap that would part this text from the last.
      if (before && result.firstChild instanceof Text) result.firstChild.data = result.firstChild.data.replace(/^ /, "");
      result.prepend(before);
      result.append(addedText(node, style, "::after"));
    }
    if (isBlock) lastText = null;
    return result;
  };
  return copy(root, root.parentElement && getComputedStyle(root.parentElement));
};
