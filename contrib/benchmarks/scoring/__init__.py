"""The metrics of quality.py.

A `score_*` function takes the data directory, a set's name and a preset. It returns the cells of
one row by heading: a float is a fraction, NaN is blank, and a string is printed as it is.
"""

type Scores = dict[str, float | str]
