"""Bridges to optional libraries, imported only on use."""
