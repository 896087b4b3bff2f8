"""The plugin system: hook specifications, the registry, and one base class per kind of method."""
