"""The polarity lexicon: the words and phrases that praise or blame, and their context rules."""
