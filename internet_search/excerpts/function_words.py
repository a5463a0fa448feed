"""The words that every English page has, so that finding one says nothing of whether the page is about a query."""

_WORDS = """
a about am an and any are as at be been but by can could did do does for from had has have how i if in into is it its
may me might must my of on or our s shall should so t than that the their them then there these they this those to was
we were what when where which who whom whose why will with would you your
"""

FUNCTION_WORDS = frozenset(_WORDS.split())
