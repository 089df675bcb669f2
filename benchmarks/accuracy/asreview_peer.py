# /// script
# dependencies = ["asreview==3.0.8"]
# ///
"""ASReview's default model. It needs an older pandas, so uv runs this in an environment of its own.

It reads texts, labels and the rows to start from as JSON, and prints the order of reading from each
start, until 95% of the class is found.
"""

import json
import sys

import numpy as np
import pandas as pd
from asreview import ActiveLearningCycle
from asreview.models.models import get_ai_config

given = json.load(sys.stdin)
y = np.array(given["labels"], int)
cycle = ActiveLearningCycle.from_meta(get_ai_config()["value"])
features = cycle.transform(pd.DataFrame({"title": "", "abstract": given["texts"]}))
for read in given["starts"]:
    while y[read].sum() < 0.95 * y.sum():
        cycle.fit(features[read], y[read])
        unread = np.setdiff1d(np.arange(len(y)), read)
        read.append(int(unread[cycle.rank(features[unread])[0]]))
json.dump(given["starts"], sys.stdout)
