from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.reading.prompts import read_prompts
from annotation.access.hidden_ids import require_ids_open
from annotation.api import outputs
from annotation.api.base import Endpoint
from annotation.inputs import amendments as inputs
from annotation.models import Member
from annotation.queries.prompts import fields_to_read, find_prompt
from annotation.services import categories, examples, prompts
from annotation.services.adding_prompts import add_prompts


class PromptEndpoint(Endpoint):
    @property
    def editor(self) -> Member:
        require_ids_open(self.coordinator)
        return self.member


class MorePrompts(PromptEndpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=inputs.MorePrompts, responses={201: outputs.Added})
    def post(self, request: Request, slug: str) -> Response:
        """Add prompts to the main round."""
        editor = self.editor
        rows = read_prompts(self.given(inputs.MorePrompts)["prompts"], fields_to_read(editor.study))
        return Response({"added": add_prompts(editor, rows)}, status=201)


class OnePrompt(PromptEndpoint):
    @extend_schema(responses=outputs.PromptOutput)
    def get(self, request: Request, slug: str, source_id: str) -> Response:
        """A prompt with its attributes, and the wordings that it had before."""
        return Response(outputs.PromptOutput(find_prompt(self.editor.study, source_id)).data)

    @extend_schema(request=inputs.PromptEdit, responses=outputs.PromptOutput)
    def patch(self, request: Request, slug: str, source_id: str) -> Response:
        """Correct a prompt, or change its meaning."""
        prompt = prompts.edit_prompt(self.editor, source_id, **self.given(inputs.PromptEdit))
        return Response(outputs.PromptOutput(prompt).data)


class Retirement(PromptEndpoint):
    @extend_schema(request=None, responses={204: None})
    def put(self, request: Request, slug: str, source_id: str) -> Response:
        """Retire a prompt. It leaves the queues and the figures, and its scores stay in history.csv."""
        prompts.retire_prompt(self.editor, source_id)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, source_id: str) -> Response:
        """Bring a retired prompt back, with its scores."""
        prompts.restore_prompt(self.editor, source_id)
        return Response(status=204)


class Categories(Endpoint):
    @extend_schema(request=inputs.NewCategory, responses={201: outputs.CategoryOutput})
    def post(self, request: Request, slug: str) -> Response:
        """Add a category to the rounds that have not begun."""
        category = categories.add_category(self.coordinator, **self.given(inputs.NewCategory))
        return Response(outputs.CategoryOutput(category).data, status=201)


class OneCategory(Endpoint):
    @extend_schema(request=inputs.CategoryEdit, responses=outputs.CategoryOutput)
    def patch(self, request: Request, slug: str, key: str) -> Response:
        """Correct a category's name, definition or point names, or change its meaning. Its key stays."""
        category = categories.edit_category(self.coordinator, key, **self.given(inputs.CategoryEdit))
        return Response(outputs.CategoryOutput(category).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, key: str) -> Response:
        """Drop a category from the rounds that have not begun."""
        categories.drop_category(self.coordinator, key)
        return Response(status=204)


class CategoryScale(Endpoint):
    @extend_schema(request=inputs.NewScale, responses={204: None})
    def put(self, request: Request, slug: str, key: str) -> Response:
        """Rescale a category for the rounds that have not begun."""
        categories.rescale_category(self.coordinator, key, **self.given(inputs.NewScale))
        return Response(status=204)


class Examples(Endpoint):
    @extend_schema(request=inputs.NewExample, responses={201: outputs.ExampleOutput})
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Add an example of a category to the guidelines."""
        example = examples.add_example(self.coordinator, key, **self.given(inputs.NewExample))
        return Response(outputs.ExampleOutput(example).data, status=201)


class OneExample(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, id: int) -> Response:
        """Take an example out of the guidelines."""
        examples.remove_example(self.coordinator, id)
        return Response(status=204)
