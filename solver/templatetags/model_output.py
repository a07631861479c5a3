from django import template
from PIL.Image import Image

from core import images

register = template.Library()


@register.filter
def data_url(image: Image) -> str:
    """A model's pictures are small and are never stored, so they travel inside the page."""
    return images.data_url(images.png_bytes(image))


@register.filter
def signed(change: float) -> str:
    return f"{change:+.2f}".replace("-", "−") if round(change, 2) else "0.00"
