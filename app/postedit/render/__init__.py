"""Results to HTML, Excel, LaTeX and charts."""
