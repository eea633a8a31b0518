"""One module for each section of the report. Each has `blocks(study)`, and a line in `building.SECTIONS`."""
