"""Résumés: a file becomes text (`files`), and text becomes skills, titles and years (`parsing`). Neither is kept."""
