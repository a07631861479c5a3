"""Images, tables and the types that every layer shares. Nothing here imports Django."""
