"""The decisions that people make. The terminal, the sheets and the pages all come here."""
