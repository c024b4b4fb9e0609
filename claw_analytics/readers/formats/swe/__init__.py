"""SWE-agent, mini-swe-agent and SWE-bench's reports."""
