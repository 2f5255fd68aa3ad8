"""From images to clean regional series and their response peaks."""
