"""Weightings, which convert term counts to vectors.

Notation in the formulas, for the weight w of one term in one document:

    tf      the term's count in the document
    df      the number of documents that contain the term
    cf      the term's count in the corpus
    dl      the document's length in tokens
    avgdl   the mean document length
    N       the number of documents
"""
