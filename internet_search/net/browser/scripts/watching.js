// Watches what the page's scripts begin, so that we know what is still to come.

// WebRTC is the one way out that does not go through the browser's proxy.
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
  delete globalThis[name];
}

const { setTimeout: nativeSetTimeout, requestAnimationFrame: nativeRequestFrame } = globalThis;

const watch = (owner, name, observe) => {
  const observed = (call) => (...details) => {
    const result = call(...details);
    observe(result, ...details.slice(1));
    return result;
  };
  owner[name] = new Proxy(owner[name], { apply: observed(Reflect.apply), construct: observed(Reflect.construct) });
};

// Each pending timer, by its id, as {delay, repeats}.
const timers = new Map();
for (const [set, clear] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
  const [nativeSet, repeats] = [globalThis[set], set === "setInterval"];
  globalThis[set] = (callback, delay, ...values) => {
    if (typeof callback !== "function") return nativeSet(callback, delay, ...values);
    const id = nativeSet(() => {
      if (!repeats) timers.delete(id);
      callback.apply(globalThis, values);
    }, delay);
    timers.set(id, { delay: Number(delay) || 0, repeats });
    return id;
  };
  watch(globalThis, clear, (_, __, [id]) => timers.delete(id));
}

const requests = new Set();
const followRequest = (ending) => {
  requests.add(ending);
  const forget = () => requests.delete(ending);
  ending.then(forget, forget);
};
watch(globalThis, "fetch", followRequest);
watch(XMLHttpRequest.prototype, "send", (_, request) =>
  followRequest(new Promise((resolve) => request.addEventListener("loadend", resolve))));

// What the page has that a snapshot lacks. The HTML reader has a warning for each name.
const omissions = new Set();
for (const name of ["WebSocket", "EventSource"]) watch(globalThis, name, () => omissions.add("stream"));

const clickable = new WeakSet();
watch(EventTarget.prototype, "addEventListener", (_, target, [type]) => {
  if (type === "click" && target instanceof Element) clickable.add(target);
});

const shadowRoots = new WeakMap();
watch(Element.prototype, "attachShadow", (root, host) => shadowRoots.set(host, root));

const UNREAD = new Set(["style", "noscript", "template"]);
const isCode = (node) => node.localName === "script" && !/ld\+json|math\/tex/i.test(node.type);

// The children as they are displayed: a web component shows its shadow tree, and a slot what was put into it.
const shownChildren = (node) => {
  if (UNREAD.has(node.localName) || isCode(node)) return [];
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return assigned.length ? assigned : (shadowRoots.get(node) ?? node.shadowRoot ?? node).childNodes;
};

const walk = (node, visit) => {
  visit(node);
  for (const child of shownChildren(node)) walk(child, visit);
};
