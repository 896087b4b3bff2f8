"""From flags, config files and presets to a validated `Pipeline`."""
