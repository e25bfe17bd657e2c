"""Ask a language model on any OpenAI-compatible server, and keep its replies."""

from storyc.llm.batch import together
from storyc.llm.budget import BudgetSpent, Usage
from storyc.llm.client import Chat
from storyc.llm.prompts import Prompt, estimate_tokens, render
from storyc.llm.server import Server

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
