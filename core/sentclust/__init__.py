"""Group English and Arabic text by sentiment or topic, with no labelled data."""

# The public names are listed in `exports`, which is imported on first use. The command line can
# then install its Ctrl-C handler before numpy is loaded.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sentclust.exports import *  # noqa: F403
else:

    def __getattr__(name):
        import sentclust.exports as exports

        if name != "__all__" and name not in exports.__all__:
            raise AttributeError(f"module 'sentclust' has no attribute {name!r}")
        return getattr(exports, name)

    def __dir__():
        return sorted({*globals(), *__getattr__("__all__")})
