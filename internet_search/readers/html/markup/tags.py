"""Kinds of tag."""

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# What a browser sets on lines of its own, and buttons, whose labels are no part of the sentence beside them.
BLOCK_TAGS = frozenset(
    {
        *HEADING_TAGS,
        *("address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd", "details"),
        *("dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup"),
        *("legend", "li", "main", "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td"),
        *("tfoot", "th", "thead", "tr", "ul"),
    }
)
# A tag of our own, round TeX between dollar signs.
FORMULA = "tex-formula"
# Walks stop here and take what lies deeper as plain text, which keeps them within Python's stack.
MAX_DEPTH = 150

# Attributes in which a rewrite tells the writer what an element means. They are not text, so choosing the main content
# cannot part a label from what it labels.
CALLOUT = "data-callout"
TAB_NAME = "data-name-of-tab"
ICON_NAME = "data-name-of-icon"
ITEM_MARK = "data-mark-of-item"
