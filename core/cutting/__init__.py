"""Turning scans and oddly named files into items.

`sources` lists the pages in the files, and `naming` says which make up each item. `scan` straightens a page, `detect`
finds its `Layout`, and `items` cuts by that layout, once a person has had the chance to correct it.
"""
