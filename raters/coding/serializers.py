"""The shapes of the coding API."""

from typing import Any, TypeAlias

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
    SerializerMethodField,
)

from core.booklet import MAX_ITEMS
from raters.coding import layers
from raters.coding.models import MAX_TEXT

Shape: TypeAlias = Serializer[Any]
MAX_ENTRIES = 200


class PassOption(Shape):
    label = CharField()  # type: ignore[assignment]
    picture = CharField()
    is_key = BooleanField(required=False, help_text="In Kind II only.")
    code = IntegerField(allow_null=True)
    unsure = BooleanField()
    note = CharField()
    revision = CharField()


class PassItem(Shape):
    number = IntegerField()
    cells = ListField(child=CharField(), required=False, help_text="In Kind I only.")
    matrix = CharField(required=False, help_text="In Kind I only.")
    options = PassOption(many=True)


class ItemNumbers(Shape):
    item = ListField(child=IntegerField(min_value=1, max_value=MAX_ITEMS), max_length=20)


class Entry(Shape):
    revision = CharField(max_length=40, help_text="A new random id for this change.")
    after = CharField(max_length=40, allow_blank=True, help_text="The option's revision that this change follows.")
    item = IntegerField(min_value=1, max_value=MAX_ITEMS)
    label = CharField(max_length=1)  # type: ignore[assignment]
    code = IntegerField(allow_null=True, help_text='0 is Kind II\'s "none", and null clears the code.')
    unsure = BooleanField(default=False)
    note = CharField(max_length=MAX_TEXT, allow_blank=True, default="")


class Entries(Shape):
    queue = CharField(default="", help_text="Sent by the desk. Scripts leave it out.")
    entries = ListField(child=Entry(), max_length=MAX_ENTRIES)


class Receipt(Shape):
    revision = CharField()
    outcome = ChoiceField(["saved", "conflict", "refused"])
    reason = CharField()


class Progress(Shape):
    rater = CharField()
    kind = IntegerField()
    coded = IntegerField()
    total = IntegerField()
    submitted = BooleanField()


class Step(Shape):
    step = ChoiceField(["open_coding", "open_negotiation", "close_negotiation", "finalise", "reopen"])
    shuffle_options = BooleanField(default=True, help_text="For open_coding.")
    reason = CharField(default="", max_length=MAX_TEXT, help_text="For reopen.")


class Criterion(Shape):
    code = IntegerField()
    error_type = CharField(source="heading")
    name = CharField()
    wording = CharField()
    since_version = IntegerField(source="reworded_in")


class Position(Shape):
    rater = IntegerField(help_text="A member's id.")
    initial = IntegerField(allow_null=True)
    negotiated = IntegerField(allow_null=True)
    initial_version = IntegerField()
    negotiated_version = IntegerField()
    unsure = BooleanField()
    note = CharField()
    rationale = CharField()
    revision = CharField()
    corrections = IntegerField(
        help_text="How often its picture or key was corrected after the initial code was frozen."
    )


class Unit(Shape):
    item = CharField()
    item_number = IntegerField()
    option = IntegerField()
    label = CharField()  # type: ignore[assignment]
    kind = IntegerField()
    is_key = BooleanField()
    positions = SerializerMethodField()
    final = IntegerField(allow_null=True)
    error_type = CharField(source="ruling.error_type", default="", help_text="From a coding that gives no criteria.")
    reason = CharField(source="ruling.reason", default="")

    @extend_schema_field(Position(many=True))
    def get_positions(self, unit: layers.Unit) -> list[dict[str, Any]]:
        return [{"rater": rater, **position._asdict()} for rater, position in unit.positions.items()]


class NewPosition(Shape):
    code = IntegerField()
    rationale = CharField(max_length=MAX_TEXT, default="", help_text="Needed unless you confirm an agreed code.")
    after = CharField(help_text="The revision of your position that this change follows.")


class NewRuling(Shape):
    code = IntegerField()
    reason = CharField(max_length=MAX_TEXT)


class Estimate(Shape):
    value = FloatField(allow_null=True)
    se = FloatField(allow_null=True)
    low = FloatField(allow_null=True)
    high = FloatField(allow_null=True)
    n = IntegerField()
    reason = CharField(help_text="Why the value is null.")


class Figure(Shape):
    scope = CharField()
    statistic = CharField()
    raters = CharField(help_text="The pair, for Cohen's kappa among more than two raters.")
    initial = Estimate()
    negotiated = Estimate(help_text="Consensus, not reliability.")
