"""Print the median seconds of `Model.predict` on one document. Runs under any sentclust release.

python predict_latency.py FILE.jsonl
"""

import json
import statistics
import sys
import time
from pathlib import Path

import sentclust

CALL_COUNT = 200

if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    # The timed documents are distinct and outside the training corpus.
    model = sentclust.run(texts[1::2]).model
    durations = []
    for text in texts[::2][:CALL_COUNT]:
        start_time = time.perf_counter()
        model.predict([text])
        durations.append(time.perf_counter() - start_time)
    print(statistics.median(durations))
