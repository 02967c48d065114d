"""All SQL, and all that tells SQLite from PostgreSQL."""
