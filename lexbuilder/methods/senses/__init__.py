"""Divide contexts into senses, describe those, and place new contexts in them."""
