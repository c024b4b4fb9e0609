"""Lists of messages: OpenAI chat, OpenAI Responses and Anthropic Messages."""
