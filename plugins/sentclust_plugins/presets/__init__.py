"""Presets: whole pipelines, each a TOML file in this directory."""

from pathlib import Path

from sentclust import Preset

_DIRECTORY = Path(__file__).parent

plain = Preset(_DIRECTORY / "plain.toml")
sentiment = Preset(_DIRECTORY / "sentiment.toml")
sentiment_neural = Preset(_DIRECTORY / "sentiment-neural.toml")
subjects = Preset(_DIRECTORY / "subjects.toml")
topics = Preset(_DIRECTORY / "topics.toml")
topics_neural = Preset(_DIRECTORY / "topics-neural.toml")
