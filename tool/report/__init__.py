"""What a review says, in Markdown, as a page and on a phone."""
