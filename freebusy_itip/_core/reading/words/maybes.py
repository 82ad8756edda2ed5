"""Which rows are only a maybe, where others may be a plain yes: "A works, B maybe, not C"."""

from itertools import zip_longest

from freebusy_itip._core.reading.words.clauses import Clause, Stance
from freebusy_itip._core.reading.words.doubts import is_condition


def tentative_clauses(clauses: list[Clause]) -> list[Clause]:
    """Each wish that is hedged, with its hedge. A wish with no verdict of its own shares the hedge."""
    found: list[Clause] = []
    last_wish = {id(c.sentence): c for c in clauses if c.stance is Stance.YES and c.whens}
    for clause, after in zip_longest(clauses, clauses[1:]):
        if clause.stance is Stance.YES and clause.whens:
            hedge = [after] if after and _qualifies(after, last_wish[id(clause.sentence)] is clause) else []
            is_listed = clause.link in ("or", "and") and any(
                c.sentence is clause.sentence for c in found[-1:]
            )
            if hedge or is_listed or clause.has("maybe", "unsure"):
                found += [clause, *hedge]
    bare = [c for c in clauses if c.whens and c.stance is Stance.YES and not c.has("yes", "good")]
    return [*found, *bare] if found else []


def _qualifies(clause: Clause, follows_last_wish: bool) -> bool:
    """An "if" between two wishes could belong to either."""
    is_hedge = follows_last_wish if is_condition(clause) else clause.has("maybe", "unsure")
    return bool(clause.link) and not clause.whens and is_hedge
