"""Whether a sentence says what the facts that it cites say. A check refuses only a contradiction, or abstains."""
