from core.codebook import Kind


class KindConverter:
    regex = "[12]"

    def to_python(self, value: str) -> Kind:
        return Kind(int(value))

    def to_url(self, value: int) -> str:
        return str(int(value))
