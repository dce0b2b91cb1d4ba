"""The record of past judgement against what came of it."""
