"""The grammatical roles of lexicon entries."""

from enum import IntFlag


class Role(IntFlag):
    """What an entry does besides carrying its grade. Saved models store these values."""

    OPINION = 1
    """Judges (`awful`), rather than naming something that leans one way (`refund`)."""
    NEGATOR = 1 << 1
    UNREAL = 1 << 2
    """What follows was wished or expected, and did not happen."""
    CONTRAST = 1 << 3
    CONCESSION = 1 << 4
    BOOSTER = 1 << 5
    SOFTENER = 1 << 6
    FILLER = 1 << 7
    EMOJI = 1 << 8
    TRAILING = 1 << 9
    """A booster or softener that may also follow its word."""
    FOREIGN = 1 << 10
    """A very common word of a language that the lexicon does not cover."""
    FAR = 1 << 11
    """A negator whose scope includes the reported clause: `not think that it is good`."""
    NEAR = 1 << 12
    """A negator of the next word only: `less than helpful`."""
    RECORD = 1 << 13
    """A negator and a booster that both have this role affirm: `never been so happy`."""
    AFFLICTION = 1 << 14
    """A bad thing that may be a domain's subject, and that can be removed: `pain`, `leak`."""
    REMOVER = 1 << 15
    """Ends the affliction that follows: `stopped`, `no more`."""
    REMOVED = 1 << 16
    """Ends the affliction that precedes: `went away`."""
    WORSENER = 1 << 17
    """Causes or continues the affliction that follows: `gave me`."""
    PAST = 1 << 18
    """The opposite of what follows holds now: `used to`, `at first`."""
    REQUEST = 1 << 19
    """The rest of the clause is asked for: `please add`."""
    COMPARISON = 1 << 20
    """The rest of the clause is about another product: `my old`."""
    QUESTION = 1 << 21
    """Opens a question, if it is the first entry of a sentence: `is it`, `how much`."""
    IMPERATIVE = 1 << 22
    """Opens a request, if it is the first word of a sentence: `make`."""
    COMPARATIVE = 1 << 23
    """A request if it opens a document of a few words: `faster delivery`."""
    LEAN = 1 << 24
    """Counts towards a score, but is no opinion by itself: `customer service`."""
    USER = 1 << 25
    """Given with `--words`."""
    BACKGROUND = 1 << 26
    """What follows is the setting, and not the outcome: `diagnosed with`."""
    TRANSPARENT = 1 << 27
    """A function word that does not use up a negator's scope: `not one of them is`."""
    COORDINATOR = 1 << 28
    """A conjunction that uses up more of a scope than another word."""
    EXPECTED = 1 << 29
    """What is taken for granted, so that only its negation is an opinion: `work`, `arrive`."""


SKIPPED_ROLES = int(Role.BOOSTER | Role.FILLER)
"""Phrases match across these, so `not worth money` matches `not really worth the money`."""
