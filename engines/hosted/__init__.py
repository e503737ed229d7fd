"""The engines that call a hosted model: Anthropic, OpenAI, or a server with the same API."""
