"""Finds an order of a module's functions in which similar ones lie together, since gzip looks back only 32 KB."""
import math
from collections import defaultdict

from encoding import CODE, CUSTOM, IMPORT, Reader, imported_functions, listed, number, section, sections_of, sized

PHRASE_BYTES = 4
# A phrase that more functions have is always within reach.
MOST_SHARERS = 40
# What a function shares with another counts for less the more bytes lie between them.
FADING_BYTES = 6000
# Added to each function's count of phrases, so that a tiny one does not win by a single match.
EXTRA_PHRASES = 20
FUNCTION_NAMES = 1  # The part of the name section that holds them.


def chain(bodies: list[bytes], groups: list[range]) -> list[int]:
    """Group by group, it takes next the function that has the most phrases of those just before it."""
    # Not sets: their order changes from run to run, and with it the rounding of the scores.
    phrases = [dict.fromkeys(body[at : at + PHRASE_BYTES] for at in range(len(body))) for body in bodies]
    sharers: defaultdict[bytes, list[int]] = defaultdict(list)
    for index, own in enumerate(phrases):
        for phrase in own:
            sharers[phrase].append(index)
    order, scores = [], [0.0] * len(bodies)
    for group in groups:
        left = list(group)
        while left:
            best = max(left, key=lambda index: scores[index] / (len(phrases[index]) + EXTRA_PHRASES))
            left.remove(best)
            order.append(best)
            fading = math.exp(-len(bodies[best]) / FADING_BYTES)
            scores = [score * fading for score in scores]
            for others in (sharers[phrase] for phrase in phrases[best]):
                if len(others) < MOST_SHARERS:
                    for index in others:
                        scores[index] += 1 / len(others)
    return order


def with_similar_functions_named_alike(module: bytes) -> bytes:
    """Names the functions by their places in that order, for the optimiser to sort them by."""
    sections = sections_of(module)
    code, first = Reader(sections[CODE]), len(imported_functions(sections[IMPORT]))
    bodies = [code.sized() for _ in code.items()]
    # The optimiser has put first those that are called most, whose indices take one byte.
    common = min(128 - first, len(bodies))
    order = chain(bodies, [range(common), range(common, len(bodies))])
    names = sorted((first + index, b"%06d" % place) for place, index in enumerate(order))
    functions = listed([number(index) + sized(name) for index, name in names])
    return module + section(CUSTOM, sized(b"name") + section(FUNCTION_NAMES, functions))
