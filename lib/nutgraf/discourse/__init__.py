"""How a sentence depends on the sentences around it: references, context and order."""
