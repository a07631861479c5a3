"""Booklets as PDFs, in the printed style: a framed matrix with a tab-shaped hole, over tab-shaped options."""

from core.printing.pages import Page, plain_page, print_booklet

__all__ = ["Page", "plain_page", "print_booklet"]
