"""scikit-learn's conventions."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import sentclust
from sentclust.sklearn import SentClust, Vectorizer


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([SentClust()])
def test_passes_estimator_check(estimator, check):
    check(estimator)


def test_clusters_output_of_another_vectorizer(reviews):
    labels = make_pipeline(TfidfVectorizer(), SentClust(k=3, n_jobs=-1)).fit_predict(reviews)
    matrix = TfidfVectorizer().fit_transform(reviews)
    assert np.array_equal(labels, sentclust.run(matrix, k=3).labels)


def test_random_state_is_the_seed(reviews):
    assert SentClust(k=2, random_state=7).fit(reviews).model_.pipeline.seed == 7


@pytest.mark.parametrize("estimator_class", [SentClust, Vectorizer])
def test_sets_nested_parameter(estimator_class):
    estimator = estimator_class(weight="bm25:k1=2")
    params = clone(clone(estimator).set_params(weight__b=0.3)).get_params()
    assert (params["weight__k1"], params["weight__b"]) == (2, 0.3)
    with pytest.raises(ValueError, match="Choose from: k1, b"):
        clone(estimator).set_params(weight__c=1)


def test_nested_parameter_keeps_default_preset(reviews):
    pipeline = SentClust(k=4).set_params(weight__b=0.3).fit(reviews).model_.pipeline
    assert (pipeline.preset, pipeline.weight.to_spec()) == ("topics", "bm25:b=0.3")


def test_sets_parameter_of_wrapped_estimator():
    assert SentClust(cluster=KMeans()).set_params(cluster__n_clusters=5).cluster.n_clusters == 5
