"""Readers and writers of lexicons and review sheets."""
