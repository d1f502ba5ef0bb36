"""Usage: paces.py PROFILE LAUNCH_LOG WATTS

Checks that each contestant's joules are WATTS times the time between its launches while it was metered. The
profile's own seconds would not do: they are measured earlier, perhaps under another load.
"""

import bisect
import itertools
import json
import sys
from pathlib import Path

SHORTEST_METERING_SECONDS = 0.4
SPAN_SECONDS = 0.1
TOLERANCE = 1.2


def metered_launches(log):
    """For each contestant, the moments of its last long run of launches."""
    runs = {}
    for contestant, lines in itertools.groupby(map(str.split, log.splitlines()), key=lambda words: words[0]):
        moments = [float(moment) for _, moment in lines]
        if moments[-1] - moments[0] >= SHORTEST_METERING_SECONDS:
            runs[contestant] = moments
    return runs.values()


def paces(moments):
    """The seconds for a launch, over each short span."""
    ends = (bisect.bisect(moments, moment + SPAN_SECONDS) for moment in moments)
    return [(moments[end] - moments[start]) / (end - start) for start, end in enumerate(ends) if end < len(moments)]


profile, log, watts = Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3])
(entry,) = json.loads(profile.read_text())["entries"]
implied = sorted(contestant["joules"] / watts for contestant in [entry["original"], *entry["candidates"]])
seen = [paces(moments) for moments in metered_launches(log.read_text())]
assert len(seen) == len(implied) > 1, (len(seen), len(implied))
for least, pace, most in zip(sorted(map(min, seen)), implied, sorted(map(max, seen))):
    assert least / TOLERANCE < pace < most * TOLERANCE, (least, pace, most)
