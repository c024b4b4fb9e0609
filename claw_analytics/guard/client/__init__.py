"""The guard inside an `openai` client. It works on the JSON that is sent and received, below the SDK's types."""
