"""What the default resolver looks at. A model stores these lists, so they are free to change."""
