"""Tables in any container: finding the header, naming the columns, and rows to segments or units."""
