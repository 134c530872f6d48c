"""The engine on plain arrays: clustering, sampling and learning for items of any kind."""
