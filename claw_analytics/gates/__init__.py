"""For CI: gates, and the Markdown, JUnit XML and CSV that tell of them."""
