"""From paths to a judged, stored and summarised set of runs."""
