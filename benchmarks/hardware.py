import os
import platform
import re
from pathlib import Path


def machine() -> str:
    described = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    name = re.search(r"model name\s*: (.*)", described)
    return f"{os.cpu_count()} cores ({name[1] if name else platform.machine()}), Python {platform.python_version()}"
