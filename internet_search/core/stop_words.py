"""English words that say little about a question's topic. The fewer words a task can use, the more it leaves out."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GRAMMAR = _words(
    """a about am an and any are as at be been but by can could did do does for from had has have how i if in into is it
    its may me might must my of on or our shall should so than that the their them then there these they this those to
    was we were what when where which who whom whose why will with would you your"""
)
_EVERYDAY = _words(
    "after all also before get just make many much need no not one out some up use want way while without"
)

# For ranking passages, where "not" and "before" matter. Text is split at apostrophes, which leaves "s" and "t".
FUNCTION_WORDS = _GRAMMAR | {"s", "t"}
# For choosing links. Questions are full of these and links are not, so they would lead every crawl to the site's FAQ.
COMMON_WORDS = FUNCTION_WORDS | _EVERYDAY | {"don", "own"}
# For reducing a question to a few keywords. Apostrophes stay in their words here.
STOP_WORDS = (_GRAMMAR | _EVERYDAY) | _words(
    """anybody anyone anything aren't because being best better between both can't cannot didn't doesn't doing don't
    during each even ever every explain gets getting give go going good got happen happens having he help her here his
    i'd i'm i've instead isn't it's keep keeps know like look looking makes making mean means more most needs off only
    other over people please possible proper properly really right say says she someone something still such tell that's
    there's think through too try trying under us used using very ways what's whenever whether won't"""
)
