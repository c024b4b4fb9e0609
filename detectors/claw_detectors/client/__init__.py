"""The one way to a model behind an OpenAI-compatible server. It knows nothing of what is asked."""
