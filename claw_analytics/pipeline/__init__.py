"""Traces to tables in shards, which any process can make and a later run can reuse."""
