"""The compiled kernel for fragment grammars and their relatives on observed trees."""
