"""A short, seeded run of the fuzzer on the ordinary build."""

import re
import subprocess
import sys
from pathlib import Path


def test_damaged_input_is_used_or_refused():
    command = [sys.executable, Path(__file__).with_name("fuzz.py"), "--count", "2000"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    counts = re.findall(r"(\d+) tried, (\d+) accepted", done.stdout)
    assert [0 < int(accepted) < int(tried) for tried, accepted in counts] == [True] * 4
