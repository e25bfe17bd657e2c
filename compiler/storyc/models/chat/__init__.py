"""Ask a language model on any OpenAI-compatible server, and keep its replies."""

from storyc.models.chat.asking import Chat
from storyc.models.chat.batch import together
from storyc.models.chat.budget import BudgetSpent, Usage
from storyc.models.chat.prompts import Prompt, estimate_tokens, render
from storyc.models.chat.server import Server

__all__ = [
    "BudgetSpent",
    "Chat",
    "Prompt",
    "Server",
    "Usage",
    "estimate_tokens",
    "render",
    "together",
]
