"""Questions put to a lexicon. Nothing here writes, and heavy libraries load only on need."""
