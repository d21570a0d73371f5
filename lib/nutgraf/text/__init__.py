"""Text analysis: cleaning, tokenization, sentence splitting, language rules and trimming."""
