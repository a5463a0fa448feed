"""React streams late content into hidden containers, which a script then swaps for their placeholders."""

from turbohtml import Comment, Element, Node

_CONTAINER = '[hidden][id^="S:"], table[hidden] [id^="S:"]'
_SLOT = 'template[id^="B:"], template[id^="P:"]'
# Content may hold further slots. Past this depth it is shown where it was streamed, which keeps the tree shallow.
_MAX_NESTING = 50


def place_streamed_content(body: Element) -> None:
    streamed = body.select(_CONTAINER)
    if not streamed:
        return
    containers = {_key(container): container for container in streamed}
    slots = [slot for slot in body.select(_SLOT) if _key(slot) in containers]
    fallbacks = _fallbacks(slots)
    slots_in: dict[Element | None, list[Element]] = {}
    for slot in slots:
        slots_in.setdefault(slot.closest(_CONTAINER), []).append(slot)

    # Filling the outer slots first moves each node only once.
    ready = slots_in.pop(None, [])
    for _ in range(_MAX_NESTING):
        filled = [(slot, container) for slot in ready if (container := containers.pop(_key(slot), None))]
        for slot, container in filled:
            for node in fallbacks.get(slot, ()):
                node.extract()
            if slot.parent is not None and container not in slot.ancestors:
                slot.replace_with(*container.children)
        ready = [slot for _, container in filled for slot in slots_in.pop(container, ())]
    for container in streamed:
        if len(container):
            container.attrs.pop("hidden", None)


def _key(element: Element) -> str:
    return (element.attr("id") or "")[2:]


def _fallbacks(slots: list[Element]) -> dict[Node, list[Node]]:
    """The "Loading" stand-in of each slot, which runs from the slot to the comment that closes it."""
    boundaries = {slot for slot in slots if (slot.attr("id") or "").startswith("B:")}
    fallbacks: dict[Node, list[Node]] = {}
    for parent in {slot.parent for slot in boundaries}:
        unclosed: list[list[Node]] = []
        for node in parent or ():
            if isinstance(node, Comment) and node.data.startswith("$"):
                unclosed.append([])
            elif isinstance(node, Comment) and node.data == "/$" and unclosed:
                closed = unclosed.pop()
                if closed and closed[0] in boundaries:
                    fallbacks[closed[0]] = closed[1:]
            elif node in boundaries and (not unclosed or unclosed[-1]):
                unclosed.append([node])
            elif unclosed:
                unclosed[-1].append(node)
    return fallbacks
