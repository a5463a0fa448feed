// Scrolls the page and its scrolling boxes to their ends, and collects the rows of lists that draw only those in view.

const SCROLLING_MS = 8000;
// A feed that grows whenever its end is reached has no end.
const MAX_EXTENSIONS = 10;
// A step waits for the requests that it sets off, and for timers as short as those that throttle a scroll handler.
const [STEP_WAIT_MS, THROTTLE_MS] = [2000, 300];
const MIN_BOX_PX = 60;
const STEP_OVERLAP = 0.2;
// One piece of text that goes is a placeholder, and no sign of a list that drops its rows.
const MIN_LOST_PIECES = 2;

// For each box: how far it has been scrolled, how often it grew, and its rows by the element that holds them.
const progress = new Map();
let [isScrolling, scrolledMs] = [false, 0];

const sleep = (ms) => new Promise((resolve) => nativeSetTimeout(resolve, ms));
const nextFrame = () => new Promise((resolve) => nativeRequestFrame(() => nativeSetTimeout(resolve)));
const endOf = (box) => box.scrollHeight - box.clientHeight;
const hasText = (node) => /\S/.test(node.textContent);
const countOf = (items) => items.reduce((counts, item) => counts.set(item, (counts.get(item) ?? 0) + 1), new Map());

const unscrolledBoxes = () => {
  const boxes = document.scrollingElement ? [document.scrollingElement] : [];
  walk(document.body, (node) => {
    const overflows = node instanceof HTMLElement && node.clientHeight >= MIN_BOX_PX && endOf(node) > 1;
    if (overflows && /auto|scroll/.test(getComputedStyle(node).overflowY) && !node.matches("select, textarea")) {
      boxes.push(node);
    }
  });
  return boxes.filter((box) => endOf(box) > (progress.get(box)?.reached ?? 0) + 1);
};

const scrollTo = async (box, top) => {
  const earlier = new Set([...timers.values(), ...requests]);
  box.scrollTo({ top, behavior: "instant" });
  // The first frame tells the page, and the second shows what it drew.
  await nextFrame();
  await nextFrame();
  const until = performance.now() + STEP_WAIT_MS;
  const isBrief = (timer) => !timer.repeats && timer.delay <= THROTTLE_MS;
  const awaited = [...timers].filter(([, timer]) => !earlier.has(timer) && isBrief(timer));
  while (awaited.some(([id]) => timers.has(id))) await sleep(10);
  while ([...requests].some((request) => !earlier.has(request)) && performance.now() < until) await sleep(30);
};

// The element whose children are the rows. A list may replace the wrappers between itself and them.
const rowHolder = (list) => {
  const filled = [...list.children].filter(hasText);
  return filled.length === 1 ? rowHolder(filled[0]) : list;
};

const rowsInView = (list, box) => {
  const origin = (box === document.scrollingElement ? 0 : box.getBoundingClientRect().top) - box.scrollTop;
  return [...rowHolder(list).children].filter(hasText).map((node) => {
    const { top, left, height } = node.getBoundingClientRect();
    return { node, text: node.textContent, top: top - origin, left, height };
  }).filter((row) => row.height);
};

// The list in which `node` changed: rows that are mostly alike, and that fill much of the box.
const listAround = (node, box) => {
  for (let list = node; list && list !== box.parentNode; list = list.parentNode ?? list.host) {
    const rows = list instanceof Element ? rowsInView(list, box) : [];
    const height = Math.max(...rows.map((row) => row.top + row.height)) - Math.min(...rows.map((row) => row.top));
    if (rows.length < 2 || height < box.clientHeight / 2) continue;
    const alike = rows.filter((row) => row.node.localName === rows.at(-1).node.localName);
    return alike.length >= rows.length - 1 ? list : null;
  }
  return null;
};

// Returns a function that gives, for each piece of the box's text that has gone since, the element that had it.
const watchForLosses = (box) => {
  const [parents, texts] = [new Map(), new Map()];
  walk(box, (node) => {
    parents.set(node, node.parentNode);
    if (node instanceof Text && hasText(node)) texts.set(node, node.data);
  });
  const holderOf = (node) =>
    !node || (node.isConnected && node instanceof Element) ? node : holderOf(parents.get(node));
  const hasGone = (node) => !node.isConnected || node.data !== texts.get(node);
  return () => [...texts.keys()].filter(hasGone).map(holderOf);
};

// A row in view is one that was met before, or takes the place of one, as data does a placeholder's, or is new.
// Returns how far down the rows in view reach.
const collect = (rows, list, box) => {
  const unmatched = new Set(rows);
  const take = (row, isSame) => {
    const distance = (other) => Math.abs(other.top - row.top);
    const isNear = (other) => Math.abs(other.left - row.left) < 2 && isSame(other, distance(other));
    const [old] = [...unmatched].filter(isNear).sort((one, other) => distance(one) - distance(other));
    if (unmatched.delete(old)) rows.delete(old);
    return old;
  };
  const inView = rowsInView(list, box);
  for (const row of inView) {
    const isSame = (other, distance) => other.text === row.text && (other.node === row.node || distance < row.height);
    row.copy = take(row, isSame)?.copy;
  }
  for (const row of inView.filter((each) => !each.copy)) take(row, (_, distance) => distance < 1);
  for (const row of inView) rows.add({ ...row, copy: row.copy ?? copyOf(row.node) });
  return Math.max(0, ...inView.map((row) => row.top));
};

const scrollThrough = async (box, until) => {
  if (!progress.has(box)) progress.set(box, { reached: 0, extensions: 0, lists: new Map(), losses: new Map() });
  const state = progress.get(box);
  // A box without text is a grid's own scroll bar, which has moved with the grid.
  let [top, drawnTo] = [Math.max(state.reached, hasText(box) ? 0 : box.scrollTop), 0];
  while (top < endOf(box) - 1 && box.isConnected) {
    if (performance.now() > until || state.extensions > MAX_EXTENSIONS) {
      omissions.add("scrolling");
      top = Infinity;
      break;
    }
    const [end, losers] = [endOf(box), watchForLosses(box)];
    top = Math.min(Math.max(top + box.clientHeight, drawnTo) - STEP_OVERLAP * box.clientHeight, end);
    await scrollTo(box, top);
    if (endOf(box) > end && top > end - box.clientHeight && !state.lists.size) state.extensions++;
    for (const [holder, pieces] of countOf(losers())) {
      const list = listAround(holder, box);
      if (!list || state.lists.has(list)) continue;
      state.losses.set(list, (state.losses.get(list) ?? 0) + pieces);
      if (state.losses.get(list) < MIN_LOST_PIECES) continue;
      // Its first rows are gone, so they are asked for again.
      state.lists.set(list, new Set());
      top = 0;
    }
    if (!top) await scrollTo(box, 0);
    const reaches = [...state.lists].map(([list, rows]) => collect(rows, list, box));
    // The rows that a box draws ahead of its view need no step of their own.
    drawnTo = reaches.length === 1 && box !== document.scrollingElement ? reaches[0] : 0;
  }
  state.reached = top;
};

const scrollEverything = async (boxes) => {
  const [beganAt, address] = [performance.now(), location.href];
  isScrolling = true;
  try {
    for (const box of boxes) await scrollThrough(box, beganAt + SCROLLING_MS - scrolledMs);
    // Many manuals write the section in view into the address.
    if (location.href !== address) history.replaceState(history.state, "", address);
  } finally {
    scrolledMs += performance.now() - beganAt;
    isScrolling = false;
  }
};

// All the rows of each list that has dropped some, by the element that holds its rows now.
const wholeLists = () => {
  const whole = new Map();
  for (const [box, { lists }] of progress) {
    for (const [list, rows] of lists) {
      if (!list.isConnected) continue;
      collect(rows, list, box);
      if (rows.size <= rowsInView(list, box).length) continue;
      const sorted = [...rows].sort((one, other) => Math.round(one.top - other.top) || one.left - other.left);
      const isBeforeGap = (row, index) => sorted[index + 1]?.top >= row.top + 2 * row.height;
      if (sorted.some(isBeforeGap)) omissions.add("scrolling");
      whole.set(rowHolder(list), sorted.map((row) => row.copy.cloneNode(true)));
    }
  }
  return whole;
};
