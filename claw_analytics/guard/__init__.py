"""The ledger and the detector, a step at a time, with only what was known at that step."""
