"""scikit-learn estimators over the same stages, for `Pipeline`, `clone` and `GridSearchCV`."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

import attrs
import numpy as np
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from sentclust.api import Choice, Count, Documents, run
from sentclust.config.pipeline import LIST_STAGES, STAGES, Pipeline
from sentclust.config.resolve import SETTING_KEYS, resolve_pipeline
from sentclust.config.step import Step
from sentclust.config.validation import validate_corpus
from sentclust.data.arrays import Ints
from sentclust.data.vectors import Vectors
from sentclust.errors import SentclustError, build_unknown_name_error
from sentclust.io.matrices import is_matrix
from sentclust.io.objects import build_corpus
from sentclust.pipeline.vectorize import StageExecutor
from sentclust.plugin.clusterer import Clusterer
from sentclust.plugin.estimator_adapter import is_estimator
from sentclust.plugin.params import to_public_name
from sentclust.results.assignment import Assignment


class _StageEstimator(BaseEstimator):  # type: ignore[misc]
    """Adds the nested parameters of methods, such as `weight__b`, to scikit-learn's own."""

    def set_params(self, **params: Any) -> Self:
        """Set `params`. `STAGE__NAME` sets a parameter of the method at that stage."""
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        for key, value in params.items():
            stage, is_nested, name = key.partition("__")
            if is_nested and stage in self._list_method_stages():
                self._set_method_parameter(stage, name, value)
            elif is_nested:
                super().set_params(**{key: value})
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters. With `deep`, add those of each method that was named."""
        params: dict[str, Any] = super().get_params(deep)
        for stage in self._list_method_stages() if deep else ():
            with suppress(SentclustError):  # An invalid method is reported by `fit`.
                values = Step.from_spec(STAGES[stage], params[stage]).method.get_values()
                params |= {f"{stage}__{name.replace('-', '_')}": values[name] for name in values}
        return params

    def _list_method_stages(self) -> list[str]:
        """Return the stages that hold one sentclust method, or None for the preset's."""
        stages = (stage for stage in STAGES if stage not in LIST_STAGES and hasattr(self, stage))
        return [stage for stage in stages if not is_estimator(getattr(self, stage))]

    def _set_method_parameter(self, stage: str, name: str, value: Any) -> None:
        if (spec := getattr(self, stage)) is None:
            spec = getattr(self._resolve_pipeline(), stage).method
        step = Step.from_spec(STAGES[stage], spec)
        attribute_names = step.method.get_attribute_names()
        if to_public_name(name) not in attribute_names:
            raise build_unknown_name_error(f"{step.name} parameter", name, attribute_names)
        changes = {attribute_names[to_public_name(name)]: value}
        setattr(self, stage, attrs.evolve(step.method, **changes))

    def _resolve_pipeline(self) -> Pipeline:
        """Return the pipeline, which supplies the methods that were not named."""
        raise NotImplementedError


class SentClust(ClusterMixin, _StageEstimator):  # type: ignore[misc]
    """`sentclust.run` as an estimator, for texts or vectors. None means the preset's setting.

    `random_state` and `n_jobs` follow scikit-learn's conventions, and override `seed` and `jobs`.

    After `fit`: `labels_` (-1 where a document is unassigned), `cluster_names_` and
    `model_`. `y` never reaches the fit.
    """

    def __init__(
        self,
        preset: str | None = None,
        *,
        k: Count | None = None,
        tokenizer: Choice | None = None,
        filter: Sequence[Choice] | None = None,
        weight: Choice | None = None,
        normalize: Choice | None = None,
        cluster: Any = None,
        name: Choice | None = None,
        words: Mapping[str, Sequence[str]] | None = None,
        seed: int = 0,
        jobs: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.preset = preset
        self.k = k
        self.tokenizer = tokenizer
        self.filter = filter
        self.weight = weight
        self.normalize = normalize
        self.cluster = cluster
        self.name = name
        self.words = words
        self.seed = seed
        self.jobs = jobs
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Documents, y: object = None) -> Self:
        documents = self._validate_documents(X, reset=True)
        seed = self.seed if self.random_state is None else self.random_state
        if isinstance(seed, np.random.RandomState):
            seed = int(seed.randint(2**31))
        settings = self._get_pipeline_settings()
        result = run(documents, evaluate=[], seed=seed, jobs=self._get_jobs(), **settings)
        for message in result.warnings:
            warnings.warn(message, stacklevel=2)
        self.labels_ = result.labels
        self.cluster_names_ = [name.text for name in result.model.names]
        self.model_ = result.model
        return self

    def predict(self, X: Documents) -> Ints:
        return self._assign_documents(X).labels

    def score(self, X: Documents, y: Any = None) -> float:
        """Return the adjusted Rand index of `X` against `y`, or else its mean typicality.

        Typicality is on each clusterer's own scale, and tends to grow with k.
        """
        from sklearn.metrics import adjusted_rand_score

        assignment = self._assign_documents(X)
        if y is None:
            return float(np.nan_to_num(assignment.typicality).mean())
        return float(adjusted_rand_score(y, assignment.labels))

    def _assign_documents(self, X: Documents) -> Assignment:
        check_is_fitted(self)
        return self.model_.predict(self._validate_documents(X, reset=False), jobs=self._get_jobs())

    def _validate_documents(self, X: Any, reset: bool) -> Any:
        """Apply scikit-learn's validation to vectors. `reset` is true in `fit`."""
        is_numeric_array = isinstance(X, np.ndarray) and (X.ndim > 1 or X.dtype.kind in "biufc")
        if not (is_numeric_array or is_matrix(X)):
            return X
        minimum = 2 if reset else 1
        return validate_data(self, X, reset=reset, accept_sparse="csr", ensure_min_samples=minimum)

    def _get_jobs(self) -> int | None:
        return self.jobs if self.n_jobs is None else int(effective_n_jobs(self.n_jobs))

    def _get_pipeline_settings(self) -> dict[str, Any]:
        params = self.get_params(deep=False)
        return {key: params[key] for key in SETTING_KEYS if key in params and key != "seed"}

    def _resolve_pipeline(self) -> Pipeline:
        pipeline = resolve_pipeline(self._get_pipeline_settings())
        self.preset = pipeline.preset  # Naming a method would otherwise change the default preset.
        return pipeline

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class _AnyLayoutClusterer(Clusterer):
    """Completes a vectorizer's pipeline, whose vectors go to some other library."""

    accepts = ("sparse", "offset", "dense")


class Vectorizer(TransformerMixin, _StageEstimator):  # type: ignore[misc]
    """Texts to a float32 matrix, with any tokenizer, filters, weighting and normalizer.

    The matrix is CSR, with a zero row for a document that has no known word. It is dense for a
    weighting that is, and for a normalizer that centres, since scikit-learn knows no offset.
    """

    def __init__(
        self,
        *,
        tokenizer: Choice | None = None,
        filter: Sequence[Choice] | None = None,
        weight: Choice | None = None,
        normalize: Choice | None = None,
    ) -> None:
        self.tokenizer = tokenizer
        self.filter = filter
        self.weight = weight
        self.normalize = normalize

    def fit(self, X: Documents, y: object = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Documents, y: object = None) -> Any:
        pipeline = self._resolve_pipeline()
        validate_corpus(pipeline, corpus := build_corpus(X))
        vectors, self.state_ = StageExecutor(corpus.documents).compute_vectors(pipeline)
        self.pipeline_, self.n_features_out_ = pipeline, vectors.width
        return _to_matrix(vectors)

    def transform(self, X: Documents) -> Any:
        check_is_fitted(self)
        return _to_matrix(
            StageExecutor(build_corpus(X).documents).compute_vectors(self.pipeline_, self.state_)[0]
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Return the term of each column or, for a dense weighting, its number."""
        check_is_fitted(self)
        if self.pipeline_.weight.method.layout == "dense":
            return np.array([f"dimension{i}" for i in range(self.n_features_out_)], object)
        return np.array(self.state_.terms.to_list(), object)

    def _resolve_pipeline(self) -> Pipeline:
        settings = self.get_params(deep=False)
        return resolve_pipeline(settings, {"cluster": _AnyLayoutClusterer(), "evaluate": []})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _to_matrix(vectors: Vectors) -> Any:
    if vectors.offset is None:
        return vectors.matrix
    dense = vectors.sparse.toarray()
    dense -= np.outer(
        vectors.offset.rows.astype(np.float32), vectors.offset.columns.astype(np.float32)
    )
    return dense
