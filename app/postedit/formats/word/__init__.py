"""Word documents, split into sentences whose formatting stands as tags."""
