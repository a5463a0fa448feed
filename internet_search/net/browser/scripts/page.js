// What chromium.py calls. The scripts of this folder share one scope, and run in every document before its own.

const AWAITED_TIMER_MS = 3000;
// A page that shows a placeholder is given longer, but only for a timer that rings once.
const [PLACEHOLDER_TIMER_MS, PLACEHOLDER_MS, PLACEHOLDER_CHARS] = [[1000, 5000], 6000, 60];

const isClock = (text) =>
  /\d:\d\d/.test(text) || [1, 1000].some((unit) => Math.abs(text * unit - Date.now()) < 60_000);

const readText = () => {
  let [words, numbers, length, trailsOff] = [0, 0, 0, false];
  walk(document.body, (node) => {
    if (!(node instanceof Text)) return;
    const text = node.data.trim();
    const counts = text.length < PLACEHOLDER_CHARS && !isClock(text);
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < 48 || code > 57) words = (words * 31 + code) | 0;
      else if (counts || text.length >= PLACEHOLDER_CHARS) numbers = (numbers * 31 + code) | 0;
    }
    length += text.length;
    trailsOff ||= counts && /(\.\.\.|…)$/.test(text) && !node.parentElement?.closest("a, button, option");
  });
  return { words, numbers, showsPlaceholder: trailsOff || length < PLACEHOLDER_CHARS };
};

let lastWords = null;

// The fields of settling.py's PageState. Scrolling begins once the text has stood still between two calls.
const state = (pending) => {
  if (!document.body) return [0, document.readyState === "loading", timers.size > 0, 0, false, false];
  const { words, numbers, showsPlaceholder } = readText();
  const isLoading = document.readyState === "loading";
  const hasRequests = document.readyState !== "complete" || requests.size > 0;
  // Some pages always have a request open.
  const isAtRest = !(pending || hasRequests) || performance.now() > AWAITED_TIMER_MS;
  if (!isScrolling && isAtRest && !isLoading && words === lastWords) {
    const boxes = unscrolledBoxes();
    if (boxes.length) scrollEverything(boxes);
  }
  lastWords = words;
  const [shortest, longest] = PLACEHOLDER_TIMER_MS;
  const awaitsTimer = showsPlaceholder && performance.now() < PLACEHOLDER_MS &&
    [...timers.values()].some(({ delay, repeats }) => !repeats && shortest <= delay && delay <= longest);
  const hasTimers = [...timers.values()].some(({ delay }) => delay <= AWAITED_TIMER_MS);
  return [words, isLoading || awaitsTimer, hasTimers, numbers, isScrolling, hasRequests];
};

const html = (maxChars) => {
  const root = copyOf(document.documentElement, wholeLists());
  root.querySelectorAll("style, link[rel~=stylesheet i]").forEach((sheet) => sheet.remove());
  root.querySelector("body")?.setAttribute("data-rendered", [...omissions].join(" "));
  return ("<!doctype html>" + root.outerHTML).slice(0, maxChars);
};

Object.defineProperty(globalThis, "__internetSearch", { value: Object.freeze({ state, html }) });
