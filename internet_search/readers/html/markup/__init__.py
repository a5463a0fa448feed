"""Rewriting the markup that pages use into the few plain forms that render well."""
