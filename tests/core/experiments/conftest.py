"""Fixtures that run `sentclust grid` with the clusterer `dice` installed."""

import pytest

from support.grids import install_plugin


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def env(site):
    return install_plugin(site)


@pytest.fixture
def grid(cli, env):
    return lambda *flags, out="out": cli("grid", "grid.toml", "-o", out, *flags, env=env)
