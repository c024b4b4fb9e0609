"""A world over HTTP and MCP, for an agent that runs elsewhere."""
