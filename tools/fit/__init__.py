"""Generates every coefficient file from the recipes."""
