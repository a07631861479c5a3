"""Template tags that every page has."""

from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html

from core.codebook import code_name

register = template.Library()


@register.simple_tag(takes_context=True)
def section_link(context: RequestContext, url_name: str, label: str, exact: bool = False) -> str:
    """A link in a study's menu, marked when the page lies under it."""
    url = reverse(url_name, args=[context["study"].pk])
    here = context.request.path == url if exact else context.request.path.startswith(url)
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if here else "false", label)


register.filter("criterion", code_name)


@register.filter
def coefficient(value: float, as_percent: bool = False) -> str:
    """`82.4%`, or `.79` as psychology journals print a figure that cannot exceed 1."""
    return f"{value:.1%}" if as_percent else f"{value:z.2f}".replace("0.", ".").replace("-", "−")
