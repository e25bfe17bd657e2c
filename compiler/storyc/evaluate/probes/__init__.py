"""Probes: does one situation get the right answer at each point of an arc?"""
