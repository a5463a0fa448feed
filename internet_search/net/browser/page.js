// Runs in every document before the page's own scripts. chromium.py calls the two functions that it defines.
(() => {
  // WebRTC is the one way out that does not go through the browser's proxy.
  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
    delete globalThis[name];
  }

  // A timer that is due soon may be about to write text.
  const LONGEST_AWAITED_TIMER_MS = 3000;
  const timers = new Set();
  for (const [set, clear] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
    const [nativeSet, nativeClear] = [globalThis[set], globalThis[clear]];
    globalThis[set] = (callback, delay, ...values) => {
      if (typeof callback !== "function" || delay > LONGEST_AWAITED_TIMER_MS) {
        return nativeSet(callback, delay, ...values);
      }
      const id = nativeSet(() => {
        if (set === "setTimeout") timers.delete(id);
        callback.apply(globalThis, values);
      }, delay);
      timers.add(id);
      return id;
    };
    globalThis[clear] = (id) => {
      timers.delete(id);
      nativeClear(id);
    };
  }

  const UNREAD = new Set(["style", "noscript", "template"]);
  const isCode = (node) => node.localName === "script" && !/ld\+json|math\/tex/i.test(node.type);

  // The children as they are displayed: a web component shows its shadow tree, and a slot what was put into it.
  const shownChildren = (node) => {
    if (UNREAD.has(node.localName) || isCode(node)) return [];
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  };

  const hashOfText = (node, hash) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data;
      for (let index = 0; index < text.length; index++) {
        const code = text.charCodeAt(index);
        if (code < 48 || code > 57) hash = (hash * 31 + code) | 0;
      }
    }
    for (const child of shownChildren(node)) hash = hashOfText(child, hash);
    return hash;
  };

  const copy = (node, inertDocument) => {
    const result = inertDocument.importNode(node, false);
    for (const child of shownChildren(node)) result.appendChild(copy(child, inertDocument));
    return result;
  };

  Object.defineProperty(globalThis, "__internetSearch", {
    value: Object.freeze({
      state: () => [document.body ? hashOfText(document.body, 0) : 0, document.readyState === "loading", timers.size > 0],
      html: (maxChars) => {
        const root = copy(document.documentElement, document.implementation.createHTMLDocument());
        return ("<!doctype html>" + root.outerHTML).slice(0, maxChars);
      },
    }),
  });
})();
