"""The public names of the `sentclust` package."""

from sentclust.api import load, read, run
from sentclust.data.answers import Answers
from sentclust.data.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    State,
    build_csr,
    concatenate_ranges,
    count_ids,
    draw_sample_mask,
    split_row_blocks,
    take_values,
    unique_inverse,
)
from sentclust.data.aspects import AspectSet, AspectTask, Detections
from sentclust.data.clustering import Clustering, Name, Outcome, Task
from sentclust.data.corpus import Corpus
from sentclust.data.counts import Counts
from sentclust.data.key_index import KeyIndex
from sentclust.data.labels import map_labels_to_polarity
from sentclust.data.lookup import cache_by_identity, find_term_indices
from sentclust.data.segments import Segments
from sentclust.data.statistics import Statistics, Terms
from sentclust.data.strings import search_texts, split_text_blocks, take_strings
from sentclust.data.tokens import Gap, Tag, Tokens
from sentclust.data.vectors import Layout, Offset, Vectors
from sentclust.errors import SentclustError, UsageError
from sentclust.plugin.catalogue import Catalogue
from sentclust.plugin.clusterer import Clusterer
from sentclust.plugin.detector import Detector
from sentclust.plugin.evaluator import Evaluator
from sentclust.plugin.filter import ColumnFilter, Filter, TokenFilter
from sentclust.plugin.k_ranking import compute_surprise, list_k_candidates
from sentclust.plugin.markers import hookimpl
from sentclust.plugin.method import Extra, Method
from sentclust.plugin.namer import Namer
from sentclust.plugin.normalizer import Normalizer
from sentclust.plugin.params import param
from sentclust.plugin.preset import Preset
from sentclust.plugin.registry import get_plugin_manager, register_method
from sentclust.plugin.scorer import Scorer
from sentclust.plugin.segmenter import Segmenter
from sentclust.plugin.tokenizer import Tokenizer
from sentclust.plugin.weighting import Weighting
from sentclust.results.assignment import Assignment
from sentclust.results.predictor import Model
from sentclust.results.result import Cluster, Result
from sentclust.runtime.diagnostics import note, progress, warn
from sentclust.runtime.intrinsics import NativeIntrinsic
from sentclust.runtime.jit import get_cache_directory, kernel
from sentclust.runtime.native import NativeArgument, native_kernel, native_options
from sentclust.runtime.threads import get_thread_count, iter_parallel_map, parallel_map

__all__ = [
    "Answers",
    "AspectSet",
    "AspectTask",
    "Assignment",
    "Bools",
    "Catalogue",
    "Cluster",
    "Clusterer",
    "Clustering",
    "ColumnFilter",
    "Corpus",
    "Counts",
    "Detections",
    "Detector",
    "Evaluator",
    "Extra",
    "Filter",
    "Floats",
    "Gap",
    "Ints",
    "KeyIndex",
    "Layout",
    "Method",
    "Model",
    "Name",
    "Namer",
    "NativeArgument",
    "NativeIntrinsic",
    "Normalizer",
    "Offset",
    "Outcome",
    "Preset",
    "Result",
    "Scorer",
    "Segmenter",
    "Segments",
    "SentclustError",
    "Sparse",
    "State",
    "Statistics",
    "Tag",
    "Task",
    "Terms",
    "TokenFilter",
    "Tokenizer",
    "Tokens",
    "UsageError",
    "Vectors",
    "Weighting",
    "build_csr",
    "cache_by_identity",
    "compute_surprise",
    "concatenate_ranges",
    "count_ids",
    "draw_sample_mask",
    "find_term_indices",
    "get_cache_directory",
    "get_plugin_manager",
    "get_thread_count",
    "hookimpl",
    "iter_parallel_map",
    "kernel",
    "list_k_candidates",
    "load",
    "map_labels_to_polarity",
    "native_kernel",
    "native_options",
    "note",
    "parallel_map",
    "param",
    "progress",
    "read",
    "register_method",
    "run",
    "search_texts",
    "split_row_blocks",
    "split_text_blocks",
    "take_strings",
    "take_values",
    "unique_inverse",
    "warn",
]
