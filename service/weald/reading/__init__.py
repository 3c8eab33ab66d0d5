"""Reads what runs have stored."""
