"""Studies, their booklets, and the people who code them."""
