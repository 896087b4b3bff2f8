"""The process-wide limit on BLAS threads."""

from threadpoolctl import threadpool_info, threadpool_limits

from sentclust_plugins.common.numerics.linear_algebra import limit_blas_threads


def test_blas_limit_is_restored_after_last_overlapping_context():
    def get_thread_counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        first, second = limit_blas_threads(), limit_blas_threads()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert get_thread_counts() == {1}
        assert get_thread_counts() == {2}
