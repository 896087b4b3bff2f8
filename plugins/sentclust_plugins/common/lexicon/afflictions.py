"""The context rules for afflictions, which a text may mention, remove or cause.

These are kernel functions. Each takes the `SPAN` records of one document, and updates them.
"""

from sentclust import Gap
from sentclust_plugins.common.lexicon import constants
from sentclust_plugins.common.lexicon.roles import Role
from sentclust_plugins.common.lexicon.spans import Document, Record, Records, get_gap, is_in_scope


def mark_bare_afflictions(spans: Records) -> None:
    """Mark the afflictions that are not negated, and the blame that grades one: `awful pain`."""
    affliction, scope = -1, constants.SEVERITY_SCOPE
    for index in range(len(spans)):
        span = spans[index]
        is_bare = span["roles"] & Role.AFFLICTION != 0
        if span["grade"] < -1 and span["roles"] & Role.OPINION:
            is_bare |= is_in_scope(spans, affliction, index, scope)
            if index + 1 < len(spans) and spans[index + 1]["roles"] & Role.AFFLICTION:
                is_bare |= is_in_scope(spans, index, index + 1, scope)
        span["is_bare_affliction"] = is_bare & ~span["is_negated"]
        affliction = index if span["roles"] & Role.AFFLICTION else affliction


def find_leading_markers(spans: Records) -> None:
    """Set the marker of each affliction that follows one: `stopped the leak`."""
    marker = led_affliction = -1
    for index in range(len(spans)):
        span = spans[index]
        span["marker"] = -1
        if span["roles"] & Role.AFFLICTION:
            is_led = is_in_scope(spans, marker, index, constants.OUTCOME_SCOPE)
            if is_led or (led_affliction >= 0 and _is_coordinated(spans[led_affliction], span)):
                span["marker"] = marker
            led_affliction = index if is_led else -1
        marker = index if span["roles"] & (Role.REMOVER | Role.WORSENER) else marker


def _is_coordinated(earlier: Record, later: Record) -> bool:
    """Return whether one marker covers both spans, as in `eased my pain and nausea`."""
    distance: int = later["start_distance"] - earlier["stop_distance"]
    return distance == constants.COORDINATOR_DISTANCE and earlier["segment"] == later["segment"]


def apply_outcomes(document: Document, spans: Records) -> None:
    """Weigh each affliction that a marker removes or causes. A trailing marker has priority."""
    marker = -1
    for index in range(len(spans) - 1, -1, -1):
        span = spans[index]
        if span["roles"] & Role.AFFLICTION:
            if marker >= 0 and _is_removed_by(document, span, spans[marker]):
                span["marker"] = marker
            if span["marker"] >= 0:
                _apply_outcome(spans, index)
        marker = index if span["roles"] & Role.REMOVED else marker


def _is_removed_by(document: Document, affliction: Record, marker: Record) -> bool:
    """Return whether the trailing `marker` applies to `affliction`: `the pain went away`."""
    distance: int = marker["start_distance"] - affliction["stop_distance"]
    if marker["segment"] == affliction["segment"]:
        return distance < constants.OUTCOME_SCOPE
    # A marker that is a whole clause answers across a colon: `side effects: none`.
    opens_clause: bool = document.gaps[marker["start"]] == Gap.CLAUSE
    return distance == 0 and opens_clause and get_gap(document, marker["stop"]) >= Gap.CLAUSE


def _apply_outcome(spans: Records, index: int) -> None:
    """Weigh the affliction at `index`, which has a marker. Later spans are already weighed.

    A removal has one weight for its whole phrase, so neither `stopped` nor `terrible` counts in
    `stopped my terrible headaches`. A negated removal is blame.
    """
    span = spans[index]
    marker = span["marker"]
    first, last = min(marker, index), max(marker, index)
    # An adjective before the affliction goes with it: `my awful cough went away`.
    if marker > index > 0 and spans[index - 1]["segment"] == span["segment"]:
        first -= spans[index - 1]["is_bare_affliction"]
    is_negated = spans[marker]["is_negated"] | span["is_negated"]
    if marker > index or spans[marker]["roles"] & Role.REMOVER:
        for inside in range(first, last + 1):
            if spans[inside]["grade"] < 0 and (inside < index or spans[inside]["marker"] < 0):
                spans[inside]["weight"] = 0
        span["weight"] = constants.WORSENING_WEIGHT if is_negated else constants.RELIEF_WEIGHT
    elif is_negated:
        span["weight"] = constants.ABSENCE_WEIGHT
    else:
        span["weight"] = min(span["weight"], constants.WORSENING_WEIGHT)
    span["strength"], span["is_bare_affliction"] = constants.VERDICT_STRENGTH, False
    span["match_start"], span["match_stop"] = spans[first]["match_start"], spans[last]["stop"]
