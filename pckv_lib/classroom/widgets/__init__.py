"""The explorer, its controls, pictures, forms and style."""
