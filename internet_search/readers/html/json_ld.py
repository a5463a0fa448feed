"""The entities that a page describes in JSON-LD."""

import html
from typing import Any, TypeAlias

import turbohtml

Entity: TypeAlias = dict[str, Any]

_MAX_ENTITIES = 200


def read_entities(tree: turbohtml.Document) -> list[Entity]:
    try:
        entities = [entity for script in tree.json_ld() for entity in objects_in(script)]
    except (RecursionError, ValueError):
        return []
    for key in ("@graph", "mainEntity"):
        entities += [inner for entity in entities for inner in objects_in(entity.get(key))]
    return entities[:_MAX_ENTITIES]


def type_of(entity: Entity) -> str:
    declared = entity.get("@type")
    return " ".join(map(text_of, declared)) if isinstance(declared, list) else text_of(declared)


def text_of(value: object) -> str:
    """A JSON-LD value as text. Sites often leave character references in it."""
    return html.unescape(str(value)) if isinstance(value, str | int | float) else ""


def objects_in(value: object) -> list[Entity]:
    """JSON-LD allows one object or a list of them in any place."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
