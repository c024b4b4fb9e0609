"""The default detector: it scores the deficits that the ledger finds."""
