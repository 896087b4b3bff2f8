"""The pluggy markers of the `sentclust` project."""

import pluggy

PROJECT_NAME = "sentclust"

hookspec = pluggy.HookspecMarker(PROJECT_NAME)
hookimpl = pluggy.HookimplMarker(PROJECT_NAME)
