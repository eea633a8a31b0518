"""Statistics, report sections, pricing and estimators: tables in, results out."""
