"""The report: one frame of measures in, sections of sentences, tables and charts out."""
