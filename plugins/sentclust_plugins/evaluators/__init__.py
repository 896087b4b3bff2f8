"""Evaluators, which score a clustering.

`outcome.table` is the contingency table of the labelled documents, of shape (k + 1, n_classes).
Its last row counts the unassigned documents. In the formulas, n_rc is the count for cluster r and
class c, n_r and n_c are the row and column sums, N is the total and C is the number of classes.
"""
