"""The rules, each written once, as inline functions on bitboards."""
