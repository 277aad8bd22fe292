"""An image to upload."""

import io

from PIL import Image


def png(colour="red"):
    content = io.BytesIO()
    Image.new("RGB", (6, 8), colour).save(content, "PNG")
    return content.getvalue()
