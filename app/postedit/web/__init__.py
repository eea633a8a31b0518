"""Pages and the JSON API: parse, authorise, call a service, render."""
