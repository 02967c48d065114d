"""Give each token its part of speech, gender, number and lemma."""
