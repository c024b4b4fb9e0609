"""A run as text for a language model: whole if it fits, else in windows round the ledger's commitments."""
