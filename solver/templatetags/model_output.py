from base64 import b64encode

from django import template
from PIL.Image import Image

from core.images import png_bytes

register = template.Library()


@register.filter
def data_url(image: Image) -> str:
    """A model's pictures are small and are never stored, so they travel inside the page."""
    return f"data:image/png;base64,{b64encode(png_bytes(image)).decode()}"


@register.filter
def signed(change: float) -> str:
    return f"{change:+.2f}".replace("-", "−") if round(change, 2) else "0.00"
