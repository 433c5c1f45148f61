"""A node as a set of bits: for each feature, the places that its rows have in a frame.

A frame is the sorted lists of some ancestor, whose rows it numbers from 0. A split then moves only
the bits of its smaller side, where a partition would move every entry. A node gets a frame of its
own once it fills little of the one it has.
"""

from typing import Any, NamedTuple

import numpy as np

from foldwise.tree.engine.jit import inline, kernel, step
from foldwise.tree.engine.lanes import LANES, matching
from foldwise.tree.engine.layout import DISTINCT, LABEL_SHIFT, MOST_LABELS, NODE, Sample
from foldwise.tree.engine.presort import rank_of, row_of
from foldwise.tree.engine.words import count_bits, lowest_place

# A node that has at most one in so many of a large frame's rows gets a frame of its own.
_SPARSE = 4

# An entry of a frame packs, from the top: its label, whether its value is new, and its row.
# Only features with ties need the mark of a new value.
_LABEL, _NEW_VALUE = 2**28, 2**27

# A node that is yet to be split: where its frame starts and how many rows that has, its own rows,
# its depth, and its number among the drafts.
OPEN_NODE = np.dtype([(name, "i8") for name in ("start", "size", "rows", "depth", "draft")])


class Frames(NamedTuple):
    """One thread's buffers. Frames follow each other from the sample's, which starts at 0."""

    lists: np.ndarray  # for each feature, the entries in order of value
    places: np.ndarray  # for each feature, where each row of a frame lies in its list
    origin: np.ndarray  # each such row's number in the sample
    planes: np.ndarray  # for each feature, the bits of each class; last, those of new values
    stack: np.ndarray  # of OPEN_NODE
    members: np.ndarray  # the bits of each node of the stack, feature after feature
    counts: np.ndarray  # the rows of each class in each node of the stack
    listed: np.ndarray  # the rows that are being moved
    renumbered: np.ndarray  # their entries in a frame of their own
    spare: np.ndarray  # two numbers for each word of a feature
    drafts: np.ndarray  # the tree's nodes, in the order in which they were made
    # What the search for a cut keeps.
    classes: np.ndarray  # each present class's rough weight for a row, and its share of the node
    sides: np.ndarray  # the rough weight to the left and right of each of the next words' starts
    excess: np.ndarray  # by how much each class exceeds its share on the left there
    scores: np.ndarray  # a rough score for each cut of the words that were tried
    tried: np.ndarray  # the feature and number of each such word


def new_frames(sample: Sample, classes: int) -> Frames:
    """Buffers for the worst case, with the sample as the first frame.

    Pages that a tree never reaches cost no memory.
    """
    features, rows = sample.entries.shape
    levels, words = rows.bit_length() + 2, -(-rows // LANES)
    size = rows + rows // (_SPARSE - 1) + LANES * levels
    frames = Frames(
        lists=np.empty((features, size), np.uint32),
        places=np.empty((features, size), np.uint32),
        origin=np.arange(size, dtype=np.uint32),
        planes=np.zeros((features, classes + 1, size // LANES + LANES), np.uint32),
        stack=np.empty(levels, OPEN_NODE),
        members=np.zeros((levels, features * words + LANES), np.uint32),
        counts=np.empty((levels, classes), np.int64),
        listed=np.empty(rows, np.uint32),
        renumbered=np.empty(rows, np.uint32),
        spare=np.zeros((2, words + LANES), np.uint32),
        drafts=np.empty(2 * rows, NODE),
        classes=np.empty((2, classes), np.float32),
        sides=np.empty((2, LANES), np.float32),
        excess=np.empty((classes, LANES), np.float32),
        scores=np.empty((features * words, LANES), np.float32),
        tried=np.empty((features * words, 2), np.int32),
    )
    _frame_sample(frames, sample.entries)
    return frames


@kernel
def _frame_sample(frames: Frames, lists: np.ndarray) -> None:
    for feature in range(len(lists)):
        entries, rank = lists[feature], -1
        for at in range(len(entries)):
            row, label = row_of(entries[at]), entries[at] >> LABEL_SHIFT & MOST_LABELS - 1
            is_new, rank = rank_of(entries[at]) != rank, rank_of(entries[at])
            frames.places[feature, np.uint64(row)] = at
            frames.lists[feature, at] = label * _LABEL | is_new * _NEW_VALUE | row
        _fill_planes(frames, feature, 0, len(entries))


@inline
def words_for(rows: int) -> int:
    return (rows + LANES - 1) >> 5


@inline
def sample_row(frames: Frames, node: Any, feature: int, place: int) -> int:
    """The sample's number for the row at a place of the node's frame."""
    row = frames.lists[np.uint64(feature), np.uint64(node.start + place)] & _NEW_VALUE - 1
    return frames.origin[np.uint64(node.start + row)]


@inline
def list_rows(frames: Frames, top: int, feature: int, begin: int, end: int) -> int:
    """List a node's rows from one place up to another, and return their number.

    Their classes are counted in the next place of the stack.
    """
    node, counts, listed = frames.stack[top], frames.counts[top + 1], 0
    bits = frames.members[top, feature * words_for(node.size) :]
    for label in range(len(counts)):
        counts[label] = 0
    for word in range(begin >> 5, words_for(end)):
        base = word * LANES
        here = bits[np.uint64(word)] & -1 << max(begin - base, 0)
        here &= (1 << min(end - base, LANES)) - 1
        while here:
            place = np.uint64(node.start + base + lowest_place(here))
            entry = frames.lists[np.uint64(feature), place]
            frames.listed[np.uint64(listed)] = entry & _NEW_VALUE - 1
            frames.renumbered[np.uint64(listed)] = entry & -_LABEL | listed
            counts[np.uint64(entry // _LABEL)] += 1
            listed, here = listed + 1, here & here - 1
    return listed


@inline
def mark_new_values(bits: np.ndarray, new_values: np.ndarray, marks: np.ndarray) -> None:
    """Mark a node's first row of each value, given the frame's."""
    carry: Any = 0
    for word in range(len(bits)):
        here, new = np.int64(bits[word]), np.int64(new_values[word])
        # A sum carries each mark over the places of other nodes' rows.
        gaps = ~here & 0xFFFFFFFF
        carried = gaps + (new & gaps) + carry
        marks[word], carry = (carried | new) & here, carried >> LANES


@inline
def fill(members: np.ndarray, features: int, rows: int) -> None:
    """Give a node all the rows of its frame."""
    words = words_for(rows)
    for at in range(features * words):
        members[at] = -1
    for feature in range(features):
        members[np.uint64((feature + 1) * words - 1)] = (2 << (rows - 1 & LANES - 1)) - 1


@step
def flip(members: np.ndarray, places: np.ndarray, node: Any, rows: np.ndarray) -> None:
    """Add these rows of its frame to a node, or take them out of it."""
    start, words = node.start, words_for(node.size)
    for feature in range(len(places)):
        bits, known = members[feature * words :], places[feature, start:]
        for row in rows:
            place = known[row]
            bits[np.uint64(place >> 5)] ^= 1 << (place & LANES - 1)


@inline
def needs_a_frame(node: Any) -> bool:
    """The search passes over up to 32 words at one cost, and is quickest on a single one."""
    if node.rows <= LANES:
        return node.size > LANES
    return node.size > LANES * LANES and node.rows * _SPARSE <= node.size


@step
def reframe(frames: Frames, kinds: np.ndarray, top: int) -> None:
    """Give the node on top of the stack a frame that it fills."""
    node, members = frames.stack[top], frames.members[top]
    rows = frames.listed[: list_rows(frames, top, 0, 0, node.size)]
    old, words = node.start, words_for(node.size)
    new = old + words * LANES
    for at in range(len(rows)):
        frames.origin[np.uint64(new + at)] = frames.origin[np.uint64(old + rows[at])]
    for feature in range(len(kinds)):
        bits, marks = members[feature * words : (feature + 1) * words], frames.spare[1]
        if kinds[feature] == DISTINCT:
            _move_rows(frames, feature, old, new, rows, bits, None)
        else:
            mark_new_values(bits, frames.planes[feature, -1, old >> 5 :], marks)
            _move_rows(frames, feature, old, new, rows, bits, marks)
        _fill_planes(frames, feature, new, len(rows))
    node.start, node.size = new, len(rows)
    fill(members, len(kinds), len(rows))


@inline
def _move_rows(
    frames: Frames, feature: int, old: int, new: int, rows: np.ndarray, bits: np.ndarray, marks: Any
) -> None:
    """A row's new place counts the node's bits before its old one."""
    old_places, new_places = frames.places[feature, old:], frames.places[feature, new:]
    entries, before, passed = frames.lists[feature, new:], frames.spare[0], 0
    for word in range(len(bits)):
        before[word] = passed
        passed += count_bits(bits[word])
    for at in range(len(rows)):
        place, entry = old_places[rows[at]], np.int64(frames.renumbered[at])
        held_in, bit = np.uint64(place >> 5), place & LANES - 1
        new_place = np.uint64(before[held_in] + count_bits(bits[held_in] & (1 << bit) - 1))
        if marks is not None:
            entry |= (marks[held_in] >> bit & 1) * _NEW_VALUE
        new_places[at], entries[new_place] = new_place, entry


@inline
def _fill_planes(frames: Frames, feature: int, start: int, rows: int) -> None:
    entries, planes = frames.lists[feature], frames.planes[feature]
    for word in range(start >> 5, words_for(start + rows)):
        at, place = np.uint64(word), word * LANES
        for label in range(len(planes) - 1):
            planes[label, at] = matching(entries, place, -_LABEL, label * _LABEL)
        planes[-1, at] = matching(entries, place, _NEW_VALUE, _NEW_VALUE)
