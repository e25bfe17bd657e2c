"""Codified Decision Trees: one grower for every proposer and judge."""
