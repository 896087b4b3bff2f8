"""A hash table that numbers 64-bit keys."""

import numpy as np

from sentclust.data.arrays import Ints
from sentclust.runtime.native import native_kernel

_FIBONACCI_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2^64 divided by the golden ratio.
_GROUP_SIZE = 512


class KeyIndex:
    """Assigns consecutive int32 ids to 64-bit integer keys, in order of first occurrence.

    Unlike `np.unique`, it takes linear time and can be given its keys in blocks.
    """

    def __init__(self) -> None:
        self._size = 0
        self._keys = np.zeros(1, np.uint64)
        self._slots = np.full(2, -1, np.int32)

    def __len__(self) -> int:
        return self._size

    @property
    def keys(self) -> Ints:
        """The uint64 key of each id."""
        return self._keys[: self._size]

    def add(self, keys: Ints) -> tuple[Ints, Ints]:
        """Return the id of each of `keys`, and the index in `keys` at which each new id occurs."""
        if (min_capacity := self._size + len(keys)) > len(self._keys):
            old_keys, capacity = self.keys, 1 << min_capacity.bit_length()
            self._size, self._keys = 0, np.zeros(capacity, np.uint64)
            self._slots = np.full(2 * capacity, -1, np.int32)
            self.add(old_keys)
        new_indices = np.empty(len(keys), np.int32)
        ids, new_count = self._look_up(keys, new_indices)
        self._size += new_count
        return ids, new_indices[:new_count]

    def find(self, keys: Ints) -> Ints:
        """Return the id of each of `keys`, or -1. Several threads may call it at once."""
        return self._look_up(keys, np.empty(0, np.int32))[0]

    def _look_up(self, keys: Ints, new_indices: Ints) -> tuple[Ints, int]:
        ids, shift = np.empty(len(keys), np.int32), 65 - len(self._slots).bit_length()
        table = (self._slots, shift, self._keys, self._size)
        return ids, _probe_keys(keys.view(np.uint64), *table, ids, new_indices)


@native_kernel
def _probe_keys(
    keys: Ints, slots: Ints, shift: int, known_keys: Ints, size: int, ids: Ints, new_indices: Ints
) -> int:
    """Fill `ids` by linear probing, and return the number of keys inserted.

    Missing keys are inserted, and listed in `new_indices`, unless that array is empty.
    """
    new_count = 0
    for start in range(0, len(keys), _GROUP_SIZE):
        group = range(np.uint64(start), np.uint64(min(start + _GROUP_SIZE, len(keys))))
        # These two loops have no branch, so the CPU overlaps their cache misses.
        for index in group:
            ids[index] = slots[keys[index] * _FIBONACCI_MULTIPLIER >> np.uint64(shift)]
        for index in group:
            ids[index] |= -np.int32(known_keys[max(ids[index], 0)] != keys[index])
        for index in group:
            if ids[index] >= 0:
                continue
            slot = np.int64(keys[index] * _FIBONACCI_MULTIPLIER >> np.uint64(shift))
            while slots[slot] >= 0 and known_keys[slots[slot]] != keys[index]:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] < 0 and len(new_indices):
                slots[slot], known_keys[size + new_count] = size + new_count, keys[index]
                new_indices[new_count] = index
                new_count += 1
            ids[index] = slots[slot]
    return new_count
