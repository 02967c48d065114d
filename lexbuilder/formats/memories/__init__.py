"""Translation memories and other files that name their own languages: TMX, XLIFF and gettext."""
